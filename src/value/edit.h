#pragma once

#include <initializer_list>
#include <vector>

#include "value/value.h"

// Values never change. An edit makes a new tree in an arena, which shares all that it leaves alone.
namespace kfast {

/// Collects the members of a new map.
class MapBuilder {
 public:
  /// The key must be new, and its text outlive the map. An absent value adds nothing.
  MapBuilder& add(Value key, Value value) {
    if (!value.exists()) return *this;
    if (members_.empty()) members_.reserve(kUsualSize);
    members_.push_back({key, value});
    return *this;
  }
  MapBuilder& add(std::string_view key, Value value) { return add(Value::of_string(key), value); }
  MapBuilder& add(std::string_view key, std::string_view text) { return add(key, Value::of_string(text)); }

  [[nodiscard]] bool empty() const { return members_.empty(); }
  [[nodiscard]] Value build(Arena& arena) const { return Value::of_map(arena, members_); }

 private:
  static constexpr std::size_t kUsualSize = 16;

  std::vector<Member> members_;
};

/// `map` with `key` set to `value`, or without it if the value is absent.
Value with(Arena& arena, Value map, std::string_view key, Value value);

/// The same for a key below other keys, whose maps are made as needed.
Value with(Arena& arena, Value map, std::initializer_list<std::string_view> path, Value value);

/// Without map entries that are null, at any depth.
Value without_nulls(Arena& arena, Value value);

/// A map with empty text for each value that is null, as the server reads a map of strings.
Value with_nulls_as_text(Arena& arena, Value map);
/// A copy that refers to nothing outside `arena`, and has no offsets.
Value deep_copy(Arena& arena, Value value);

}  // namespace kfast
