#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace kfast {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr char32_t kReplacementCharacter = 0xfffd;

constexpr bool is_continuation_byte(char c) { return (static_cast<unsigned char>(c) & 0xc0) == 0x80; }

/// White space, as the server trims it and splits at it.
bool is_unicode_space(char32_t code);

struct CodePoint {
  char32_t code = 0;
  std::size_t size = 0;  ///< In bytes; 0 if the text does not start with valid UTF-8.
};

CodePoint decode_utf8(std::string_view text);
void append_utf8(std::string& text, char32_t code);

/// The offset of the first byte that is not valid UTF-8, or npos.
std::size_t find_invalid_utf8(std::string_view text);

std::size_t count_characters(std::string_view text);

/// The text with U+FFFD in place of each byte that is not valid UTF-8.
std::string repaired_utf8(std::string_view text);

}  // namespace kfast
