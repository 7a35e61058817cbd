#pragma once

#include <string>
#include <string_view>

#include "base/text.h"

namespace kfast {

/// With one space for each run of white space, and shortened to about `limit` bytes.
inline std::string on_one_line(std::string_view text, std::size_t limit) {
  std::string line;
  for (const char c : trim(text)) {
    if (!is_space(c) || !line.ends_with(' ')) line += is_space(c) ? ' ' : c;
  }
  return shortened(line, limit);
}

}  // namespace kfast
