#include <algorithm>

#include "merge/keyed_list.h"
#include "merge/strategic_patch.h"
#include "value/edit.h"

namespace kfast {
namespace {

// The field that a key of a patch is about.
std::string_view patched_field(std::string_view key) {
  for (const std::string_view prefix : {kSetOrderPrefix, kDeleteScalarsPrefix}) {
    if (key.starts_with(prefix)) return key.substr(prefix.size());
  }
  return key;
}

Value patch_merged_list(Arena& arena, Value target, Value patch, const Property& list) {
  const auto directive = [&](std::string_view prefix) {
    return patch[fmt::format("{}{}", prefix, list.name)].items();
  };
  const std::span<const Value> changed = patch[list.name].items();
  if (!changed.empty() && changed.back()[kDirective].text() == "replace")
    return Value::of_list(arena, changed.first(changed.size() - 1));
  const KeyedList live(target.items(), list);
  const KeyedList changes(changed, list);
  const KeyedList removals(directive(kDeleteScalarsPrefix), list);
  const KeyedList order(directive(kSetOrderPrefix), list);
  std::vector<PlacedItem> ours;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const Value current = live.find(order.key(i));
    const Value change = changes.find(order.key(i));
    ours.push_back(
        {change.exists() ? apply_strategic_patch(arena, current, change, list.schema->items) : current,
         live.index_of(order.key(i))});
  }
  std::vector<PlacedItem> others;
  for (std::size_t i = 0; i < live.size(); ++i) {
    const std::string& key = live.key(i);
    if (!order.index_of(key) && !changes.index_of(key) && !removals.index_of(key))
      others.push_back({live.item(i), i});
  }
  return Value::of_list(arena, interleave(ours, others));
}

}  // namespace

// Only for patches made here, in which a merged list that gains or changes an item has an order.
Value apply_strategic_patch(Arena& arena, Value target, Value patch, const Schema* schema) {
  if (!patch.is_map() || !target.is_map()) return patch.is_null() ? Value() : without_nulls(arena, patch);
  const std::span<const Value> retained = patch[kRetainKeys].items();
  std::map<std::string_view, Value> touched;
  for (const Member& member : patch.members()) {
    if (member.name() != kRetainKeys) touched.emplace(patched_field(member.name()), member.key);
  }
  MapBuilder result;
  for (const Member& member : target.members()) {
    const bool is_retained = retained.empty() || std::ranges::count(retained, member.key) > 0;
    if (is_retained && !touched.contains(member.name())) result.add(member.key, member.value);
  }
  for (const auto& [name, key] : touched) {
    const Property property = property_of(schema, name);
    const Value change = patch[name];
    const Value placed_name =
        Value::of_string(name).at_offset(change.exists() ? patch.find(name)->key.offset() : key.offset());
    if (property.merges && target[name].is_list() && (change.is_list() || !change.exists())) {
      result.add(placed_name, patch_merged_list(arena, target[name], patch, property));
    } else {
      result.add(placed_name, apply_strategic_patch(arena, property.replaces ? Value() : target[name], change,
                                                    property.schema));
    }
  }
  return result.build(arena).at_offset(patch.offset());
}

}  // namespace kfast
