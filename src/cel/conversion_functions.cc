#include <charconv>
#include <cmath>

#include "base/text.h"
#include "cel/comparison.h"
#include "cel/library.h"
#include "cel/moment.h"
#include "cel/printing.h"

namespace kfast::cel {
namespace {

Datum unchanged(const Call& call) { return call[0]; }
Datum does_not_fit() { return Datum::error("the number does not fit the type"); }

Datum to_int(const Call& call) {
  const Datum& value = call[0];
  if (value.is(Kind::timestamp)) return Datum::of_integer(value.unbox<Moment>().seconds);
  if (value.is(Kind::string)) {
    const auto number = parse_integer(value.text());
    return number ? Datum::of_integer(*number) : not_a(call, value.text(), "an integer");
  }
  if (value.is(Kind::real)) {
    return std::abs(value.real()) < 0x1p63 ? Datum::of_integer(static_cast<std::int64_t>(value.real()))
                                           : does_not_fit();
  }
  return value.is(Kind::unsigned_integer) && value.integer() < 0 ? does_not_fit()
                                                                 : Datum::of_integer(value.integer());
}

Datum to_uint(const Call& call) {
  if (call[0].is(Kind::string)) {
    const std::string_view text = call.text(0);
    std::uint64_t number = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool is_whole = problem == std::errc() && end == text.data() + text.size();
    return is_whole ? Datum::of_unsigned(number) : not_a(call, text, "an unsigned integer");
  }
  const long double number = widened(call[0]);
  return number >= 0 && number < 0x1p64L ? Datum::of_unsigned(static_cast<std::uint64_t>(number))
                                         : does_not_fit();
}

Datum to_double(const Call& call) {
  if (call[0].is_number()) return Datum::of_real(static_cast<double>(widened(call[0])));
  std::string_view text = call.text(0);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (problem == std::errc::result_out_of_range ||
      (problem == std::errc() && text.find_first_of("xX_(") != std::string_view::npos)) {
    return Datum::unchecked("double() is given an unusual number");
  }
  const bool is_whole = problem == std::errc() && end == text.data() + text.size();
  return is_whole ? Datum::of_real(number) : not_a(call, call.text(0), "a number");
}

Datum to_bool(const Call& call) {
  const std::optional<bool> flag = parse_bool(call.text(0));
  return flag ? Datum::of_bool(*flag) : not_a(call, call.text(0), "true or false");
}

Datum to_text(const Call& call) {
  const std::optional<std::string> text = scalar_text(call[0]);
  return text ? call.workspace.string(*text) : Datum::error("the bytes are not UTF-8");
}

Datum type_of_value(const Call& call) {
  return call[0].is(Kind::hidden) ? Datum::unchecked("the value has no schema")
                                  : Datum::of_type(call[0].kind());
}

}  // namespace

void add_conversions(Library& library) {
  library.add_each("int uint double string timestamp duration", "int", "(#) int", to_int);
  library.add_each("int uint double string", "uint", "(#) uint", to_uint);
  library.add_each("int uint double string", "double", "(#) double", to_double);
  library.add_each("int uint double bool bytes timestamp duration", "string", "(#) string", to_text);
  library.add("string", "(string) string", unchanged);
  library.add("bool", "(bool) bool", unchanged);
  library.add("bool", "(string) bool", to_bool);
  library.add_each("string bytes", "bytes", "(#) bytes",
                   [](const Call& call) { return Datum::of_text(Kind::bytes, call.text(0)); });
  library.add("timestamp", "(timestamp) timestamp", unchanged);
  library.add("duration", "(duration) duration", unchanged);
  library.add("dyn", "(A) dyn", unchanged);
  library.add("type", "(A) type", type_of_value);
}

}  // namespace kfast::cel
