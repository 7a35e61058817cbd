#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "cel/type.h"

// The API server's estimate of the most that an expression can cost.
namespace kfast::cel {

/// A cost or a size, with what makes it large. Its arithmetic stops at the greatest value.
struct Estimate {
  std::uint64_t value = 0;
  /// The types whose sizes are the factors of its largest term, and then nulls.
  std::array<const Type*, 4> factors{};
  /// The offset in the expression of a factor whose size the server does not know.
  std::optional<std::uint32_t> unknown_at;

  /// Times `factor`, rounded up.
  [[nodiscard]] Estimate scaled(double factor) const;
};

Estimate operator+(const Estimate& left, const Estimate& right);
Estimate operator*(const Estimate& left, const Estimate& right);
inline Estimate operator+(const Estimate& left, std::uint64_t right) { return left + Estimate{right}; }
inline Estimate larger_of(const Estimate& a, const Estimate& b) { return a.value < b.value ? b : a; }
inline Estimate smaller_of(const Estimate& a, const Estimate& b) { return b.value < a.value ? b : a; }

/// Which server estimates, and where it looks for sizes.
struct CostModel {
  int minor_version = INT32_MAX;
  const Type* root = nullptr;
  /// The variable that has this type. If empty, the server takes the start of any path for it, as in a CRD.
  std::string_view root_name;
  /// The one type of a map's values whose size is known in `map.key`, and not only in `map['key']`.
  const Type* selectable_value = nullptr;
};

}  // namespace kfast::cel
