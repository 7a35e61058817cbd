#pragma once

#include <algorithm>
#include <vector>

#include "value/value.h"

// Trees for expressions, in which a member whose value is absent is one that only the server knows.
namespace kfast::admission {

inline Member input_member(std::string_view key, Value value = {}) { return {Value::of_string(key), value}; }
inline Member input_member(std::string_view key, std::string_view text) {
  return input_member(key, Value::of_string(text));
}

/// Unlike `with`, this keeps the members whose value is absent.
inline Value overlaid(Arena& arena, Value map, std::initializer_list<Member> changes) {
  std::vector<Member> members;
  members.reserve(map.size() + changes.size());
  members.assign(changes);
  for (const Member& member : map.members()) {
    if (std::ranges::none_of(
            changes, [&](const Member& change) { return is_same_name(change.name(), member.name()); }))
      members.push_back(member);
  }
  return Value::of_map(arena, members);
}

}  // namespace kfast::admission
