#include "value/arena.h"

#include <algorithm>

namespace kfast {

void Arena::grow(std::size_t at_least) {
  // Small enough that malloc reuses freed blocks and does not map fresh pages for each.
  constexpr std::size_t kLargestBlock = 32 << 10;
  left_ = std::max(at_least, std::min(next_block_, kLargestBlock));
  next_block_ = 2 * left_;
  next_ = blocks_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(left_)).get();
}

}  // namespace kfast
