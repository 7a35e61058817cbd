#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <string>

namespace kfast {

/// The fewest digits that read back as the same float or double.
template <class Real>
std::string shortest_digits(Real number, std::chars_format notation) {
  std::array<char, 400> room;  // Enough for any double written out.
  return {room.data(), std::to_chars(room.data(), room.data() + room.size(), number, notation).ptr};
}

/// The same with an exponent below 1e-4 and from 1e6, as kubectl's YAML and CEL have it.
template <class Real>
std::string general_digits(Real number) {
  const Real size = std::abs(number);
  const bool is_moderate = size == 0 || (size >= static_cast<Real>(1e-4) && size < static_cast<Real>(1e6));
  return shortest_digits(number, is_moderate ? std::chars_format::fixed : std::chars_format::scientific);
}

}  // namespace kfast
