#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "value/json_reader.h"

// The sets of fields in `managedFields`. An empty set stands for the field itself; beside children, "." does.
namespace kfast {

Value united_fields(Arena& arena, Value a, Value b);

/// Finds the fields or items of a value by the members of a set. That names a field as `f:name`, and an item
/// of a list as `k:{"name":"web"}` or `v:"text"`.
class NamedParts {
 public:
  explicit NamedParts(Value whole) : whole_(whole) {}

  /// Absent if there is none.
  Value find(std::string_view member);
  /// The place of the first such item. With `allows_defaults`, it may also leave out a part of its key.
  std::optional<std::size_t> place_of(std::string_view member, bool allows_defaults = false);

 private:
  using Places = std::unordered_map<std::string, std::size_t>;

  const Places& places_by(const std::vector<std::string>& keys);

  Value whole_;
  std::map<std::vector<std::string>, Places> places_;  // With no keys, by the whole item.
};

}  // namespace kfast
