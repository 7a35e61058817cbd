#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kfast {

/// A field of a message in protobuf's text format: a scalar, or a message with fields of its own.
struct ProtoField {
  std::string name;
  std::string scalar;
  std::vector<ProtoField> fields;

  /// Reads a whole file, which it trusts to be well formed.
  static ProtoField parse(std::string_view text);

  /// The first field with this name, or an empty one.
  const ProtoField& operator[](std::string_view wanted) const;
  [[nodiscard]] bool exists() const { return !name.empty(); }
};

}  // namespace kfast
