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
  // With room for inner loops.
  if (const std::size_t needed = node.slot + 2 - values_.size(); locals_.size() < needed)
    locals_.resize(needed + 2);
  if (node.fold == Fold::bind) {
    // A failure counts only where the variable is read.
    local(node.slot) = range;
    return evaluate(node.children[1]);
  }
  if (range.failed()) return range;
  if (node.fold == Fold::optional_map || node.fold == Fold::optional_flat_map)
    return map_optional(node, range);
  if (is_object(range) || range.is(Kind::hidden) || range.is(Kind::lazy))
    return Datum::unchecked("a loop runs over an object");
  if (!range.is(Kind::list) && !range.is(Kind::map)) return Datum::error("a loop needs a list or a map");
  return node.fold == Fold::all || node.fold == Fold::exists ? quantify(node, range) : collect(node, range);
}

Datum Evaluator::map_optional(const Node& node, const Datum& optional) {
  if (!optional.is(Kind::optional)) return Datum::error("the value is not an optional");
  if (optional.size() == 0) return optional;
  local(node.slot) = optional.child(0);
  const Datum value = evaluate(node.children[1]);
  return node.fold == Fold::optional_map ? workspace_.some(value) : value;
}

void Evaluator::bind_variables(const Node& node, const Datum& range, std::size_t index) {
  if (range.is(Kind::map)) {
    std::tie(local(node.slot), local(node.slot + 1)) = entry_at(workspace_, range, index);
    return;
  }
  // With one variable, the item takes the place of the index.
  local(node.slot) = Datum::of_size(index);
  local(node.slot + node.variables.size() - 1) = item_at(workspace_, range, index);
}

Datum Evaluator::quantify(const Node& node, const Datum& range) {
  Junction junction(node.fold == Fold::exists);
  for (std::size_t i = 0; i < range.size() && !workspace_.is_exhausted(); ++i) {
    bind_variables(node, range, i);
    const std::size_t reads = reads_so_far();
    const Datum verdict = evaluate(node.children[1]);
    if (!junction.add(verdict)) break;
    if (!verdict.failed()) forget_reads_after(reads);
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
    const std::size_t reads = reads_so_far();
    const Datum is_wanted = has_filter ? as_condition(evaluate(node.children[1])) : Datum::of_bool(true);
    if (is_wanted.failed()) return is_wanted;
    if (is_wanted.is_false()) {
      forget_reads_after(reads);
      continue;
    }
    const Datum value = only_selects ? local(node.slot) : evaluate(node.children.back());
    if (value.failed() && node.fold != Fold::exists_one) return value;
    if (!has_filter) forget_reads_after(reads);
    if (node.fold == Fold::merge_maps) {
      if (const Datum merged = merge_into(entries, workspace_, value); merged.failed()) return merged;
      continue;
    }
    if (node.fold == Fold::to_map) values.push_back(local(node.slot));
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
