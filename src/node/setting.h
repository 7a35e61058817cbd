#pragma once

#include "node/findings.h"

namespace kfast::node {

/// A value in an object, with the place to blame for it. The place outlasts a merge of several objects.
struct Setting {
  Place place;
  Value value;

  static Setting root_of(const Object& object) { return {{&object}, object.root}; }
  Setting operator[](std::string_view key) const;
  /// The item at `index`, which must exist.
  [[nodiscard]] Setting at(std::size_t index) const;

  [[nodiscard]] bool is_set() const { return value.is_set(); }
  [[nodiscard]] std::string_view text() const { return value.text(); }
  [[nodiscard]] bool flag(bool if_unset) const { return is_set() ? value.is_true() : if_unset; }

  /// Whether it is set and of this type. Another type is reported.
  bool holds(Value::Type type, Findings& findings) const;
};

}  // namespace kfast::node
