#pragma once

#include <array>
#include <bit>
#include <span>

#include "value/value.h"

namespace kfast::defaults {

/// Finds the rows of a constant table by their `type`, in constant time. Rows of one type stand together.
template <class Row, std::size_t kRows>
class TypeIndex {
 public:
  consteval explicit TypeIndex(const Row (&rows)[kRows]) {
    for (std::size_t first = 0, end = 0; first < kRows; first = end) {
      while (end < kRows && rows[end].type == rows[first].type) ++end;
      std::size_t slot = first_slot(rows[first].type);
      while (slots_[slot].count != 0) slot = (slot + 1) % kSlots;
      slots_[slot] = {static_cast<std::uint16_t>(first), static_cast<std::uint16_t>(end - first)};
    }
    rows_ = rows;
  }

  std::span<const Row> operator[](std::string_view type) const {
    if (type.empty()) return {};
    for (std::size_t slot = first_slot(type); slots_[slot].count != 0; slot = (slot + 1) % kSlots) {
      const Row* first = rows_ + slots_[slot].first;
      if (is_same_name(first->type, type)) return {first, slots_[slot].count};
    }
    return {};
  }

 private:
  struct Slot {
    std::uint16_t first = 0;
    std::uint16_t count = 0;
  };

  static constexpr std::size_t kSlots = std::bit_ceil(4 * kRows);

  static constexpr std::size_t first_slot(std::string_view type) {
    const auto byte = [&](std::size_t at) -> std::size_t { return static_cast<unsigned char>(type[at]); };
    return (type.size() * 149 + byte(0) * 67 + byte(type.size() / 2) * 19 + byte(type.size() - 1) * 5) %
           kSlots;
  }

  const Row* rows_ = nullptr;
  std::array<Slot, kSlots> slots_{};
};

}  // namespace kfast::defaults
