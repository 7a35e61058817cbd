#pragma once

#include <string>
#include <vector>

#include "base/text.h"

namespace kfast::review {

/// "a, b, c and 4 more", for a sentence.
inline std::string listed(std::vector<std::string> names) {
  constexpr std::size_t kMostNamed = 3;
  const std::size_t more = names.size() - std::min(names.size(), kMostNamed);
  names.resize(names.size() - more);
  for (std::string& name : names) name = shortened(name, 150);
  return join(names, ", ") + (more == 0 ? "" : " and " + std::to_string(more) + " more");
}

}  // namespace kfast::review
