#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cel/fault.h"

namespace kfast::cel {

struct Token {
  enum class Sort : std::uint8_t { end, symbol, word, integer, unsigned_integer, real, string, bytes };

  Sort sort = Sort::end;
  std::uint32_t offset = 0;
  std::string_view spelling;  ///< As it stands in the source.
  std::string content;        ///< Of a string or bytes, with escapes undone.
};

/// The last token is always of sort `end`.
Compiled<std::vector<Token>> tokenize(std::string_view source);

}  // namespace kfast::cel
