#include "cel/collections.h"
#include "cel/library.h"
#include "cel/moment.h"

namespace kfast::cel {
namespace {

Datum unless_zero(const Call& call) {
  const Datum& value = call[0];
  // On the server, the lists and maps of a manifest do not know that they are empty.
  const bool has_zero = value.kind() <= Kind::duration && value.layout() == nullptr;
  const bool is_zero = value.is(Kind::real)        ? value.real() == 0
                       : value.is(Kind::timestamp) ? value.unbox<Moment>().seconds == Moment::kFirstSecond &&
                                                         value.unbox<Moment>().nanos == 0
                                                   : value.size() == 0;
  return has_zero && is_zero ? Datum::none() : call.workspace.some(value);
}

Datum present_values(const Call& call) {
  std::vector<Datum> values;
  for (const Datum& item : items_of(call.workspace, call[0])) {
    if (item.size() > 0) values.push_back(item.child(0));
  }
  return call.workspace.list(values);
}

template <bool kIsLast>
Datum end_of_list(const Call& call) {
  if (call[0].size() == 0) return Datum::none();
  return call.workspace.some(item_at(call.workspace, call[0], kIsLast ? call[0].size() - 1 : 0));
}

}  // namespace

void add_optional_functions(Library& library) {
  library.add("optional.of", "(A) optional<A>",
              [](const Call& call) { return call.workspace.some(call[0]); });
  library.add("optional.ofNonZeroValue", "(A) optional<A>", unless_zero);
  library.add("optional.none", "() optional<A>", [](const Call&) { return Datum::none(); });
  library.add("hasValue", "optional<A>.() bool",
              [](const Call& call) { return Datum::of_bool(call[0].size() > 0); });
  library.add("value", "optional<A>.() A", [](const Call& call) {
    return call[0].size() > 0 ? call[0].child(0) : Datum::error("the optional has no value");
  });
  // The evaluator calls these two only if the optional is empty.
  library.add("or", "optional<A>.(optional<A>) optional<A>", [](const Call& call) { return call[1]; });
  library.add("orValue", "optional<A>.(A) A", [](const Call& call) { return call[1]; });
  library.add("first", "list<A>.() optional<A>", end_of_list<false>, 33);
  library.add("last", "list<A>.() optional<A>", end_of_list<true>, 33);
  library.add("optional.unwrap", "(list<optional<A>>) list<A>", present_values, 33);
  library.add("unwrapOpt", "list<optional<A>>.() list<A>", present_values, 33);
}

}  // namespace kfast::cel
