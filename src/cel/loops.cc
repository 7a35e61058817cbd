#include "cel/collections.h"
#include "cel/evaluator.h"

namespace kfast::cel {
namespace {

// Null if all went well.
Datum merge_into(Entries& entries, Workspace& workspace, const Datum& map) {
  if (!map.is(Kind::map) || is_object(map)) return Datum::unchecked("the entries are not a map");
  for (std::size_t i = 0; i < map.size() && !workspace.is_exhausted(); ++i) {
    const auto [key, value] = entry_at(workspace, map, i);
    if (!entries.put(key, value)) return Datum::error("two entries have the same key");
  }
  return {};
}

}  // namespace

Datum Evaluator::loop(const Node& node) {
  const Datum range = evaluate(node.children[0]);
  slots_.resize(std::max(slots_.size(), node.slot + 2));
  if (node.fold == Fold::bind) {
    // A failure counts only where the variable is read.
    slots_[node.slot] = range;
    return evaluate(node.children[1]);
  }
  if (range.failed()) return range;
  if (node.fold == Fold::optional_map || node.fold == Fold::optional_flat_map)
    return map_optional(node, range);
  if (is_object(range) || range.is(Kind::hidden)) return Datum::unchecked("a loop runs over an object");
  if (!range.is(Kind::list) && !range.is(Kind::map)) return Datum::error("a loop needs a list or a map");
  return node.fold == Fold::all || node.fold == Fold::exists ? quantify(node, range) : collect(node, range);
}

Datum Evaluator::map_optional(const Node& node, const Datum& optional) {
  if (!optional.is(Kind::optional)) return Datum::error("the value is not an optional");
  if (optional.size() == 0) return optional;
  slots_[node.slot] = optional.child(0);
  const Datum value = evaluate(node.children[1]);
  return node.fold == Fold::optional_map ? workspace_.some(value) : value;
}

void Evaluator::bind_variables(const Node& node, const Datum& range, std::size_t index) {
  if (range.is(Kind::map)) {
    std::tie(slots_[node.slot], slots_[node.slot + 1]) = entry_at(workspace_, range, index);
    return;
  }
  // With one variable, the item takes the place of the index.
  slots_[node.slot] = Datum::of_size(index);
  slots_[node.slot + node.variables.size() - 1] = item_at(workspace_, range, index);
}

Datum Evaluator::quantify(const Node& node, const Datum& range) {
  Junction junction(node.fold == Fold::exists);
  for (std::size_t i = 0; i < range.size() && !workspace_.is_exhausted(); ++i) {
    bind_variables(node, range, i);
    if (!junction.add(evaluate(node.children[1]))) break;
  }
  return junction.result();
}

Datum Evaluator::collect(const Node& node, const Datum& range) {
  const bool only_selects = node.fold == Fold::filter || node.fold == Fold::exists_one;
  const bool has_filter = only_selects || node.children.size() == 3;
  std::vector<Datum> values;
  Entries entries(workspace_);
  for (std::size_t i = 0; i < range.size(); ++i) {
    bind_variables(node, range, i);
    const Datum is_wanted = has_filter ? as_condition(evaluate(node.children[1])) : Datum::of_bool(true);
    if (is_wanted.failed()) return is_wanted;
    if (is_wanted.is_false()) continue;
    const Datum value = only_selects ? slots_[node.slot] : evaluate(node.children.back());
    if (value.failed() && node.fold != Fold::exists_one) return value;
    if (node.fold == Fold::merge_maps) {
      if (const Datum merged = merge_into(entries, workspace_, value); merged.failed()) return merged;
      continue;
    }
    if (node.fold == Fold::to_map) values.push_back(slots_[node.slot]);
    values.push_back(value);
  }
  switch (node.fold) {
    case Fold::exists_one:
      return Datum::of_bool(values.size() == 1);
    case Fold::to_map:
      return workspace_.map(values);
    case Fold::merge_maps:
      return entries.build();
    case Fold::sort_by:
      return range.is(Kind::list) ? sorted_by(workspace_, range, values)
                                  : Datum::error("sortBy() needs a list");
    default:
      return workspace_.list(values);
  }
}

}  // namespace kfast::cel
