#pragma once

#include <algorithm>
#include <string_view>

// What small parsers are made of. Each of these takes something off the front of `text`.
namespace kfast {

/// Says whether it was there.
constexpr bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

constexpr bool take_one_of(std::string_view& text, std::string_view characters) {
  if (text.empty() || characters.find(text[0]) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

constexpr std::string_view take_first(std::string_view& text, std::size_t count) {
  const std::string_view taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  return taken;
}

constexpr std::string_view take_while(std::string_view& text, bool (*belongs)(char)) {
  return take_first(text, std::ranges::find_if_not(text, belongs) - text.begin());
}

constexpr std::string_view take_all_of(std::string_view& text, std::string_view characters) {
  return take_first(text, text.find_first_not_of(characters));
}

constexpr std::string_view take_until(std::string_view& text, std::string_view stops) {
  return take_first(text, text.find_first_of(stops));
}

}  // namespace kfast
