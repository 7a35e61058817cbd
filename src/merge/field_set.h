#pragma once

#include <string_view>

#include "value/json_reader.h"

// The sets of fields in `managedFields`. An empty set stands for the field itself; beside children, "." does.
namespace kfast {

Value united_fields(Arena& arena, Value a, Value b);

/// A set names an item of a list as `k:{"name":"web"}` or `v:"text"`.
class ItemName {
 public:
  explicit ItemName(std::string_view member);

  /// With `allows_defaults`, also if the item leaves out a part of its key.
  [[nodiscard]] bool names(Value item, bool allows_defaults = false) const;

 private:
  JsonDocument list_;
};

/// The field or item of `value` that a member of a set stands for.
Value part_named(Value value, std::string_view member, bool allows_defaults = false);

}  // namespace kfast
