#pragma once

#include <vector>

#include "value/tree_builder.h"

namespace kfast {

/// A place where a second object seems to begin inside a map.
struct Seam {
  std::uint32_t offset = 0;
  /// The `kind` or `metadata` that shows it.
  DuplicateKey sign;
};

/// Objects with nothing between them read as one map that repeats its keys. If `map` repeats `kind` or
/// `metadata`, this takes its own keys out of `duplicates`, which must be sorted by falling offset, and gives
/// the seams in order.
std::vector<Seam> take_seams(Value map, std::vector<DuplicateKey>& duplicates);

}  // namespace kfast
