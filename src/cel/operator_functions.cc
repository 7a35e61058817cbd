#include <cmath>

#include "base/result.h"
#include "base/utf8.h"
#include "cel/collections.h"
#include "cel/comparison.h"
#include "cel/library.h"

namespace kfast::cel {
namespace {

template <class Number>
std::optional<Number> exact_result(char operation, Number left, Number right) {
  Number result = 0;
  if (operation == '/' || operation == '%') {
    if (std::is_signed_v<Number> && left == std::numeric_limits<Number>::min() && right == Number(-1)) {
      return std::nullopt;
    }
    return operation == '/' ? left / right : left % right;
  }
  const bool overflows = operation == '+'   ? __builtin_add_overflow(left, right, &result)
                         : operation == '-' ? __builtin_sub_overflow(left, right, &result)
                                            : __builtin_mul_overflow(left, right, &result);
  return overflows ? std::nullopt : std::optional(result);
}

template <char kOperation>
Datum arithmetic(const Call& call) {
  return calculate(kOperation, call[0], call[1]);
}

Datum negated(const Call& call) {
  return call[0].is(Kind::real) ? Datum::of_real(-call[0].real())
                                : calculate('-', Datum::of_integer(0), call[0]);
}

template <bool (*kHolds)(std::partial_ordering)>
Datum ordered(const Call& call) {
  const std::partial_ordering order = compare(call[0], call[1]);
  if (order == std::partial_ordering::unordered) return Datum::error("NaN has no order");
  return Datum::of_bool(kHolds(order));
}

void add_relation(Library& library, std::string_view name, Implementation run) {
  library.add_each(kOrderedTypes, name, "(#, #) bool", run);
  library.add_each("uint double", name, "(int, #) bool", run);
  library.add_each("int double", name, "(uint, #) bool", run);
  library.add_each("int uint", name, "(double, #) bool", run);
}

Datum is_key_of(const Call& call) {
  const std::optional<Datum> value = look_up(call.workspace, call[1], call[0]);
  return value && value->failed() ? *value : Datum::of_bool(value.has_value());
}

Datum joined_text(const Call& call) {
  return call.workspace.text(call[0].kind(), std::string(call.text(0)).append(call.text(1)));
}

Datum size_of(const Call& call) {
  if (call[0].layout() && call[0].layout()->is_incomplete)
    return Datum::unchecked("the server adds to the metadata");
  return Datum::of_size(call[0].is(Kind::string) ? count_characters(call.text(0)) : call[0].size());
}

Datum compared_to(const Call& call) {
  const std::partial_ordering order = compare(call[0], call[1]);
  return Datum::of_integer(std::is_lt(order) ? -1 : std::is_gt(order) ? 1 : 0);
}

}  // namespace

Datum calculate(char operation, const Datum& left, const Datum& right) {
  if (left.is(Kind::real)) {
    const double a = left.real();
    const double b = right.real();
    return Datum::of_real(operation == '+'   ? a + b
                          : operation == '-' ? a - b
                          : operation == '*' ? a * b
                                             : a / b);
  }
  if ((operation == '/' || operation == '%') && right.integer() == 0) return Datum::error("division by zero");
  if (left.is(Kind::unsigned_integer)) {
    if (const auto result = exact_result(operation, left.unsigned_integer(), right.unsigned_integer())) {
      return Datum::of_unsigned(*result);
    }
  } else if (const auto result = exact_result(operation, left.integer(), right.integer())) {
    return left.is(Kind::duration) ? Datum::of_duration(*result) : Datum::of_integer(*result);
  }
  return Datum::error("the result is out of range");
}

void add_comparing_methods(Library& library, std::string_view type, int since) {
  library.add_each(type, "compareTo", "#.(#) int", compared_to, since);
  library.add_each(type, "isLessThan", "#.(#) bool", ordered<std::is_lt>, since);
  library.add_each(type, "isGreaterThan", "#.(#) bool", ordered<std::is_gt>, since);
}

void add_operators(Library& library) {
  library.add("!", "(bool) bool", [](const Call& call) { return Datum::of_bool(call[0].is_false()); });
  library.add_each("int double", "-", "(#) #", negated);
  // The first that fits settles a type that is still open, and the server tries this one first.
  library.add("+", "(bytes, bytes) bytes", joined_text);
  library.add_each("int uint double duration", "+", "(#, #) #", arithmetic<'+'>);
  library.add_each("int uint double duration", "-", "(#, #) #", arithmetic<'-'>);
  library.add_each("int uint double", "*", "(#, #) #", arithmetic<'*'>);
  library.add_each("int uint double", "/", "(#, #) #", arithmetic<'/'>);
  library.add_each("int uint", "%", "(#, #) #", arithmetic<'%'>);
  library.add("+", "(string, string) string", joined_text);
  library.add("+", "(list<A>, list<A>) list<A>",
              [](const Call& call) { return concatenate(call.workspace, call[0], call[1]); });
  library.add("==", "(A, A) bool", [](const Call& call) { return equal(call.workspace, call[0], call[1]); });
  library.add("!=", "(A, A) bool",
              [](const Call& call) { return unequal(call.workspace, call[0], call[1]); });
  add_relation(library, "<", ordered<std::is_lt>);
  add_relation(library, "<=", ordered<std::is_lteq>);
  add_relation(library, ">", ordered<std::is_gt>);
  add_relation(library, ">=", ordered<std::is_gteq>);
  library.add("in", "(A, list<A>) bool",
              [](const Call& call) { return list_contains(call.workspace, call[1], call[0]); });
  library.add("in", "(A, map<A, B>) bool", is_key_of);
  library.add_each("string bytes list<A> map<A,B>", "size", "(#) int", size_of);
  library.add_each("string bytes list<A> map<A,B>", "size", "#.() int", size_of);
}

}  // namespace kfast::cel
