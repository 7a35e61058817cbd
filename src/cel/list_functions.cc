#include <algorithm>

#include "cel/collections.h"
#include "cel/comparison.h"
#include "cel/library.h"

namespace kfast::cel {
namespace {

// A 1.34 server evaluates these in stored rules, but does not take them in new ones.
constexpr int kListExtensionSince = 35;

std::partial_ordering compare_items(const Call& call, const Datum& left, const Datum& right) {
  if (left.is(Kind::string) || left.is(Kind::bytes)) call.workspace.spend_bytes(left.size());
  return call.workspace.is_exhausted() ? std::partial_ordering::equivalent : compare(left, right);
}

Datum is_sorted_list(const Call& call) {
  for (std::size_t i = 1; i < call[0].size(); ++i) {
    if (std::is_gt(compare_items(call, call[0].child(i - 1), call[0].child(i)))) return Datum::of_bool(false);
  }
  return Datum::of_bool(true);
}

template <bool (*kIsBetter)(std::partial_ordering)>
Datum extreme_item(const Call& call) {
  if (call[0].size() == 0) return Datum::error("an empty list has no least or greatest item");
  Datum best = call[0].child(0);
  for (std::size_t i = 1; i < call[0].size(); ++i) {
    if (kIsBetter(compare_items(call, call[0].child(i), best))) best = call[0].child(i);
  }
  return best;
}

Datum sum_from(const Call& call, Datum total) {
  for (std::size_t i = 0; i < call[0].size() && !total.failed(); ++i)
    total = calculate('+', total, call[0].child(i));
  return total;
}

template <bool kIsLast>
Datum index_of_item(const Call& call) {
  for (std::size_t step = 0; step < call[0].size(); ++step) {
    const std::size_t i = kIsLast ? call[0].size() - 1 - step : step;
    const Datum same = equal(call.workspace, item_at(call.workspace, call[0], i), call[1]);
    if (same.is(Kind::unchecked)) return same;
    if (same.is_true()) return Datum::of_size(i);
  }
  return Datum::of_integer(-1);
}

// A value that is not a list stands for a list of itself alone.
Datum includes_item(const Call& call) {
  if (!call[0].is(Kind::list)) return equal(call.workspace, call[0], call[1]);
  const Datum index = index_of_item<false>(call);
  return index.failed() ? index : Datum::of_bool(index.integer() >= 0);
}

// Whether `list` has all of `items`, or with `any`, one of them.
Datum holds_items(const Call& call, const Datum& list, const Datum& items, bool any = false) {
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Datum found = call.workspace.is_exhausted()
                            ? Workspace::over_budget()
                            : list_contains(call.workspace, list, item_at(call.workspace, items, i));
    if (found.failed() || found.is_true() == any) return found;
  }
  return Datum::of_bool(!any);
}

Datum are_equivalent(const Call& call) {
  const Datum holds = holds_items(call, call[0], call[1]);
  return holds.is_true() ? holds_items(call, call[1], call[0]) : holds;
}

Datum slice_of(const Call& call) {
  const std::vector<Datum> items = items_of(call.workspace, call[0]);
  const std::int64_t start = call.integer(1);
  const std::int64_t end = call.integer(2);
  if (start < 0 || start > end || end > std::ssize(items))
    return Datum::error("the slice is outside the list");
  return call.workspace.list(std::span(items).subspan(start, end - start));
}

Datum reversed_list(const Call& call) {
  std::vector<Datum> items = items_of(call.workspace, call[0]);
  std::ranges::reverse(items);
  return call.workspace.list(items);
}

Datum distinct_items(const Call& call) {
  std::vector<Datum> kept;
  for (const Datum& item : items_of(call.workspace, call[0])) {
    const Datum seen = list_contains(call.workspace, Datum::of_children(Kind::list, kept), item);
    if (seen.failed()) return seen;
    if (seen.is_false()) kept.push_back(item);
  }
  return call.workspace.list(kept);
}

void flatten_into(std::vector<Datum>& flat, Workspace& workspace, const Datum& list, std::int64_t depth) {
  for (const Datum& item : items_of(workspace, list)) {
    if (item.is(Kind::list) && depth > 0) {
      flatten_into(flat, workspace, item, depth - 1);
    } else {
      flat.push_back(item);
    }
  }
}

Datum flattened(const Call& call) {
  if (call.integer(1, 1) < 0) return Datum::error("the depth is negative");
  std::vector<Datum> flat;
  flatten_into(flat, call.workspace, call[0], call.integer(1, 1));
  return call.workspace.list(flat);
}

Datum counting_list(const Call& call) {
  std::vector<Datum> numbers;
  for (std::int64_t i = 0; i < call.integer(0) && call.workspace.spend(2); ++i)
    numbers.push_back(Datum::of_integer(i));
  return call.workspace.list(numbers);
}

}  // namespace

void add_list_functions(Library& library) {
  library.add_each(kOrderedTypes, "isSorted", "list<#>.() bool", is_sorted_list);
  library.add_each(kOrderedTypes, "min", "list<#>.() #", extreme_item<std::is_lt>);
  library.add_each(kOrderedTypes, "max", "list<#>.() #", extreme_item<std::is_gt>);
  library.add("sum", "list<int>.() int",
              [](const Call& call) { return sum_from(call, Datum::of_integer(0)); });
  library.add("sum", "list<uint>.() uint",
              [](const Call& call) { return sum_from(call, Datum::of_unsigned(0)); });
  library.add("sum", "list<double>.() double",
              [](const Call& call) { return sum_from(call, Datum::of_real(0)); });
  library.add("sum", "list<duration>.() duration",
              [](const Call& call) { return sum_from(call, Datum::of_duration(0)); });
  library.add("indexOf", "list<A>.(A) int", index_of_item<false>);
  library.add("lastIndexOf", "list<A>.(A) int", index_of_item<true>);
  library.add("includes", "dyn.(dyn) bool", includes_item, kIncludesSince);

  constexpr std::string_view kTwoLists = "(list<A>, list<A>) bool";
  library.add("sets.contains", kTwoLists,
              [](const Call& call) { return holds_items(call, call[0], call[1]); });
  library.add("sets.intersects", kTwoLists,
              [](const Call& call) { return holds_items(call, call[1], call[0], true); });
  library.add("sets.equivalent", kTwoLists, are_equivalent);

  library.add("slice", "list<A>.(int, int) list<A>", slice_of, kListExtensionSince);
  library.add("reverse", "list<A>.() list<A>", reversed_list, kListExtensionSince);
  library.add("distinct", "list<A>.() list<A>", distinct_items, kListExtensionSince);
  library.add("flatten", "list<dyn>.() list<dyn>", flattened, kListExtensionSince);
  library.add("flatten", "list<dyn>.(int) list<dyn>", flattened, kListExtensionSince);
  library.add("lists.range", "(int) list<int>", counting_list, kListExtensionSince);
  library.add_each(
      kOrderedTypes, "sort", "list<#>.() list<#>",
      [](const Call& call) { return sorted_by(call.workspace, call[0], items_of(call.workspace, call[0])); },
      kListExtensionSince);
}

}  // namespace kfast::cel
