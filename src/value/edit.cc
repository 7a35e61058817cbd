#include "value/edit.h"

#include <algorithm>

namespace kfast {
namespace {

Value with_path(Arena& arena, Value map, std::span<const std::string_view> path, Value value) {
  const Value child = map[path[0]];
  if (!child.exists() && !value.exists()) return map;
  if (path.size() > 1) value = with_path(arena, child, path.subspan(1), value);
  MapBuilder edited;
  for (const Member& member : map.members())
    edited.add(member.key, member.name() == path[0] ? value : member.value);
  if (!child.exists()) edited.add(path[0], value);
  return edited.build(arena).at_offset(map.offset());
}

}  // namespace

Value with(Arena& arena, Value map, std::string_view key, Value value) {
  return with_path(arena, map, std::span(&key, 1), value);
}

Value with(Arena& arena, Value map, std::initializer_list<std::string_view> path, Value value) {
  return with_path(arena, map, path, value);
}

Value without_nulls(Arena& arena, Value value) {
  if (value.is_list()) {
    std::vector<Value> items;
    for (const Value item : value.items()) items.push_back(without_nulls(arena, item));
    return Value::of_list(arena, items).at_offset(value.offset());
  }
  if (!value.is_map()) return value;
  MapBuilder kept;
  for (const Member& member : value.members()) {
    if (!member.value.is_null()) kept.add(member.key, without_nulls(arena, member.value));
  }
  return kept.build(arena).at_offset(value.offset());
}

Value with_nulls_as_text(Arena& arena, Value map) {
  if (std::ranges::none_of(map.members(), &Value::is_null, &Member::value)) return map;
  MapBuilder texts;
  for (const auto& [key, value] : map.members())
    texts.add(key, value.is_null() ? Value::of_string("") : value);
  return texts.build(arena).at_offset(map.offset());
}

Value deep_copy(Arena& arena, Value value) {
  if (value.is_string()) return Value::of_string(arena.copy(value.text()));
  if (value.is_list()) {
    std::vector<Value> items;
    for (const Value item : value.items()) items.push_back(deep_copy(arena, item));
    return Value::of_list(arena, items);
  }
  if (!value.is_map()) return value.at_offset(kNoOffset);
  MapBuilder copy;
  for (const Member& member : value.members())
    copy.add(arena.copy(member.name()), deep_copy(arena, member.value));
  return copy.build(arena);
}

}  // namespace kfast
