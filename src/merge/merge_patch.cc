#include "merge/merge_patch.h"

#include "value/edit.h"

namespace kfast {
namespace {

// Only the nulls of a patch, or only the rest. A map that this empties goes; one that was empty is a value.
Value filter_nulls(Arena& arena, Value patch, bool keeps_nulls) {
  MapBuilder kept;
  for (const auto& [key, value] : patch.members()) {
    if (value.is_map() && value.size() > 0) {
      const Value inner = filter_nulls(arena, value, keeps_nulls);
      if (inner.size() > 0) kept.add(key, inner);
    } else if (value.is_null() == keeps_nulls) {
      kept.add(key, value);
    }
  }
  return kept.build(arena);
}

Value join_patches(Arena& arena, Value first, Value second) {
  if (!first.is_map() || !second.is_map()) return second.exists() ? second : first;
  MapBuilder joined;
  for (const auto& [key, value] : second.members())
    joined.add(key, join_patches(arena, first[key.text()], value));
  for (const auto& [key, value] : first.members()) {
    if (!second[key.text()].exists()) joined.add(key, value);
  }
  return joined.build(arena);
}

}  // namespace

Value three_way_merge_patch(Arena& arena, Value original, Value modified, Value live) {
  return join_patches(arena, filter_nulls(arena, merge_patch_between(arena, original, modified), true),
                      filter_nulls(arena, merge_patch_between(arena, live, modified), false));
}

Value merge_patch_between(Arena& arena, Value from, Value to) {
  MapBuilder patch;
  for (const auto& [key, value] : to.members()) {
    const Value old = from[key.text()];
    if (old.is_map() && value.is_map()) {
      const Value inner = merge_patch_between(arena, old, value);
      if (inner.size() > 0) patch.add(key, inner);
    } else if (old != value) {
      patch.add(key, value);
    }
  }
  for (const Member& member : from.members()) {
    if (!to[member.name()].exists()) patch.add(member.key, Value::null());
  }
  return patch.build(arena);
}

Value apply_merge_patch(Arena& arena, Value target, Value patch) {
  if (!patch.is_map()) return patch.is_null() ? Value() : patch;
  MapBuilder result;
  for (const Member& member : target.members()) {
    if (!patch[member.name()].exists()) result.add(member.key, member.value);
  }
  for (const auto& [key, value] : patch.members())
    result.add(key, apply_merge_patch(arena, target[key.text()], value));
  return result.build(arena);
}

}  // namespace kfast
