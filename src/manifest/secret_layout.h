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
    number,
    flag,
    hidden,
  };

  explicit SecretPlace(Role role) : role_(role) {}
  [[nodiscard]] Role role_under(std::string_view key) const;

  Role role_ = Role::secret;
};

}  // namespace kfast
