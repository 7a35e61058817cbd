#pragma once

#include "base/quantity.h"

namespace kfast::cel {

/// What a quantity holds. The server keeps either 64 bits and a power of ten, or a big decimal, and
/// `isInteger` tells of that form rather than of the value: `1000m` and `1Pi` are no integers.
struct Amount {
  Quantity value;
  std::int64_t power_of_ten = 0;
  bool is_big = false;
  bool is_sum = false;  ///< The server fails to compare one with `==` if it stands on the right.
};

}  // namespace kfast::cel
