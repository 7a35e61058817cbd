#include "base/text.h"
#include "validate/custom/formats.h"

namespace kfast::custom {
namespace {

bool is_atom_character(char c) {
  return static_cast<unsigned char>(c) >= 0x80 || is_alphanumeric(c) ||
         contains("!#$%&'*+-/=?^_`{|}~", {&c, 1});
}

bool is_dotted_atoms(std::string_view text) {
  return !text.empty() && std::ranges::all_of(split(text, '.'), [](std::string_view atom) {
    return !atom.empty() && std::ranges::all_of(atom, is_atom_character);
  });
}

std::string_view without_blanks(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t");
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

bool is_bare_address(std::string_view text) {
  const auto [local, domain] = cut(without_blanks(text), '@');
  return is_dotted_atoms(local) && is_dotted_atoms(without_blanks(domain));
}

}  // namespace

bool is_email_address(std::string_view text) {
  if (!contains(text, "@")) return false;
  // Quotes, comments, groups and literal domains are rare, and servers differ about them.
  if (contains(text, "\"") || contains(text, "(") || contains(text, "@[") ||
      (contains(text, ":") && contains(text, ";")))
    return true;
  const auto [name, rest] = cut(without_blanks(text), '<');
  if (rest.empty()) return is_bare_address(text);
  const auto is_name_character = [](char c) {
    return is_atom_character(c) || c == '.' || c == ' ' || c == '\t';
  };
  return std::ranges::all_of(name, is_name_character) && rest.ends_with('>') &&
         is_bare_address(rest.substr(0, rest.size() - 1));
}

}  // namespace kfast::custom
