#pragma once

#include <cstdint>
#include <string_view>

#include "value/value.h"

namespace kfast {

/// A place in a Secret, which knows what is harmless there. All that it does not know may be a value that
/// slipped out of its place.
class SecretPlace {
 public:
  /// The Secret as a whole.
  SecretPlace() = default;
  /// The same, for one that was written as `manifest`. If its `data` has slipped among the labels or
  /// annotations, their values are hidden.
  explicit SecretPlace(Value manifest);

  [[nodiscard]] SecretPlace under(std::string_view key) const;
  [[nodiscard]] SecretPlace item() const;

  /// Whether the value may be shown here. Of a map or a list, only whether it belongs here: its parts have
  /// places of their own.
  [[nodiscard]] bool shows(Value value) const;
  [[nodiscard]] bool shows_key(std::string_view key) const;
  [[nodiscard]] bool is_annotation() const { return role_ == Role::annotation; }

 private:
  enum class Role : std::uint8_t {
    secret,
    metadata,
    data,
    labels,
    annotations,
    annotation,
    words,
    records,
    record,
    field_set,
    word,
    text,
    time,
    number,
    flag,
    hidden,
  };

  [[nodiscard]] SecretPlace as(Role role) const;
  [[nodiscard]] Role role_under(std::string_view key) const;

  Role role_ = Role::secret;
  bool has_slipped_data_ = false;
};

}  // namespace kfast
