#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

#include "validate/members.h"
#include "validate/rules.h"

namespace kfast::rules {

/// A map of the patched object, and the same map of the live one.
struct Versions {
  Field now;
  Value before;
  std::string_view name;  ///< The map's key, or that of the list that it is in.

  Versions operator[](std::string_view key) const { return {now[key], before[key], key}; }
  /// Both lists must have this item.
  [[nodiscard]] Versions at(std::size_t index) const { return {now.at(index), before.items()[index], name}; }
};

inline Versions versions_of(const Subject& subject) { return {subject.object, subject.old, {}}; }

/// Compares immutable pod specs, claims and volumes as the server does. The patched object may lack
/// defaults that the live one has, spell quantities differently, and hold fields that the server would
/// drop; none of that is a change. Each check rejects the innermost field that has changed.
class Changes {
 public:
  explicit Changes(const Subject& subject);

  [[nodiscard]] bool has_changed(const Versions& map, std::string_view key) const {
    return find_in_member(map, key).has_value();
  }
  void check_member(const Versions& map, std::string_view key) const;
  void check_members(const Versions& map, std::initializer_list<std::string_view> mutable_keys = {}) const;

 private:
  [[nodiscard]] std::optional<Field> find_in_member(const Versions& map, std::string_view key) const;
  [[nodiscard]] std::optional<Field> find_in_field(const Versions& map, std::string_view key) const;
  [[nodiscard]] std::optional<Field> find_in_list(const Versions& list) const;
  [[nodiscard]] std::optional<Field> find_in_map(const Versions& map) const;
  [[nodiscard]] std::optional<Field> find_in_resources(const Versions& resources, bool is_of_pod) const;
  [[nodiscard]] Value stored(std::string_view parent, Value holder, std::string_view key) const;
  [[nodiscard]] bool is_dropped_item(std::string_view list, Value item) const;

  const Subject& subject_;
  bool is_pod_;
  Value pod_spec_;
  ItemIndex volumes_;
};

}  // namespace kfast::rules
