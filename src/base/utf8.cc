#include "base/utf8.h"

#include <algorithm>
#include <array>

namespace kfast {

bool is_unicode_space(char32_t code) {
  constexpr std::u32string_view kOthers = U" \t\n\v\f\r\u0085\u00a0\u1680\u2028\u2029\u202f\u205f\u3000";
  return (code >= 0x2000 && code <= 0x200a) || kOthers.find(code) != std::u32string_view::npos;
}

CodePoint decode_utf8(std::string_view text) {
  if (text.empty()) return {};
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const std::size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < size) return {};
  char32_t code = lead & (0x7fU >> size);
  for (std::size_t i = 1; i < size; ++i) {
    if (!is_continuation_byte(text[i])) return {};
    code = code << 6 | (static_cast<unsigned char>(text[i]) & 0x3fU);
  }
  constexpr std::array<char32_t, 5> kSmallest = {0, 0, 0x80, 0x800, 0x10000};
  if (code < kSmallest[size] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return {};
  return {code, size};
}

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xff80U >> following) | (code >> (6 * following)));
  for (int i = following - 1; i >= 0; --i) text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3fU));
}

std::size_t find_invalid_utf8(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t size = decode_utf8(text.substr(at)).size;
    if (size == 0) return at;
    at += size;
  }
  return std::string_view::npos;
}

std::size_t count_characters(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), is_continuation_byte);
}

std::string repaired_utf8(std::string_view text) {
  std::string repaired;
  for (std::size_t bad = 0; (bad = find_invalid_utf8(text)) != std::string_view::npos;) {
    append_utf8(repaired.append(text.substr(0, bad)), kReplacementCharacter);
    text.remove_prefix(bad + 1);
  }
  return repaired.append(text);
}

}  // namespace kfast
