#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kfast {

// ASCII only, whatever the locale.
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_letter(char c) { return is_lower(c) || is_upper(c); }
constexpr bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }
constexpr bool is_hex_digit(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

constexpr bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), text) != choices.end();
}

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);

/// Every piece between separators, empty ones included. Empty text has no pieces.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The text before and after the first separator; without one, all of it and nothing.
std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator);

template <class Range>
std::string join(const Range& parts, std::string_view separator) {
  std::string joined;
  std::string_view before;
  for (const auto& part : parts) {
    joined.append(before).append(part);
    before = separator;
  }
  return joined;
}

void replace_all(std::string& text, std::string_view from, std::string_view to);

/// A whole decimal number with an optional sign.
std::optional<std::int64_t> parse_integer(std::string_view text);
/// In any spelling that the flags of kubectl and the kubelet take, such as `1`, `t` or `False`.
std::optional<bool> parse_bool(std::string_view text);

/// "1 object", "2 objects".
std::string counted(std::size_t count, std::string_view noun);

/// At most about `limit` bytes: the middle of longer text gives way to "...".
std::string shortened(std::string_view text, std::size_t limit);

/// Text from the input in quotes, cut to a length that suits a message.
std::string in_quotes(std::string_view text);
/// Text that is safe on one line of a terminal: controls and invalid UTF-8 become escapes.
std::string printable(std::string_view text);

}  // namespace kfast
