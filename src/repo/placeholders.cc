#include "repo/placeholders.h"

#include <fmt/core.h>

#include <optional>

#include "base/text.h"

namespace kfast::repo {
namespace {

constexpr std::string_view kWordStart = "zq";

struct Variable {
  std::size_t start;
  std::size_t end;
  std::string_view name;
};

std::optional<Variable> next_variable(std::string_view text, std::size_t from) {
  const auto is_of_name = [](char c) { return is_alphanumeric(c) || c == '_'; };
  for (std::size_t at = from; (at = text.find('$', at)) != std::string_view::npos; ++at) {
    const std::string_view rest = text.substr(at + 1);
    if (rest.starts_with('$')) ++at;
    if (!rest.starts_with('{')) continue;
    const std::string_view inner = rest.substr(rest.starts_with("{#") ? 2 : 1);
    const std::string_view name(inner.begin(), std::ranges::find_if_not(inner, is_of_name));
    if (name.empty() || is_digit(name[0])) continue;
    // A default may have variables of its own.
    std::size_t depth = 0;
    for (std::size_t end = at + 1; end < text.size(); ++end) {
      if (text[end] == '{') ++depth;
      if (text[end] == '}' && --depth == 0) return Variable{at, end + 1, name};
    }
    break;
  }
  return std::nullopt;
}

std::string word_for(std::size_t number) { return fmt::format("{}{}z", kWordStart, number); }

}  // namespace

bool has_variable(std::string_view text) { return next_variable(text, 0).has_value(); }

Placeholders::Filled Placeholders::fill(std::string_view text) {
  Filled filled;
  std::size_t done = 0;
  while (const std::optional<Variable> variable = next_variable(text, done)) {
    const auto [entry, is_new] = numbers_.try_emplace(variable->name, shown_.size() + 1);
    if (is_new) shown_.push_back(fmt::format("${{{}}}", shortened(variable->name, 80)));
    if (done == 0) filled = {.prefix = text.substr(0, variable->start), .number = entry->second};
    filled.text.append(text, done, variable->start - done).append(word_for(entry->second));
    done = variable->end;
  }
  filled.suffix = text.substr(done);
  filled.text += filled.suffix;
  return filled;
}

Placeholders::Filled Placeholders::fill_ciphertext() {
  shown_.emplace_back("ENC[...]");
  return {.text = word_for(shown_.size()), .number = shown_.size()};
}

void Placeholders::restore(std::string& text) const {
  for (std::size_t at = 0; (at = text.find(kWordStart, at)) != std::string::npos; ++at) {
    const std::string_view digits = cut(std::string_view(text).substr(at + kWordStart.size(), 12), 'z').first;
    const auto number = static_cast<std::size_t>(parse_integer(digits).value_or(0));
    const std::string word = word_for(number);
    if (number == 0 || number > shown_.size() || text.compare(at, word.size(), word) != 0) continue;
    text.replace(at, word.size(), shown_[number - 1]);
    at += shown_[number - 1].size() - 1;
  }
}

}  // namespace kfast::repo
