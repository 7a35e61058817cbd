#include "cli/completion_words.h"

#include <algorithm>
#include <set>

#include "base/text.h"

namespace kfast::cli {

std::string choices_in(std::string_view placeholder) {
  if (!contains(placeholder, "|")) return "";
  std::vector<std::string_view> choices = split(placeholder, '|');
  for (std::string_view& choice : choices) choice = cut(choice, '=').first;
  return join(choices, " ");
}

std::string words_after(std::string_view verb, std::span<const Usage> usages) {
  std::set<std::string_view> words;
  for (const Usage& usage : usages) {
    const auto [first, second] = cut(usage.name, ' ');
    if (verb.empty() || (verb == first && !second.empty())) words.insert(verb.empty() ? first : second);
  }
  return join(words, " ");
}

std::vector<const Usage*> longest_first(std::span<const Usage> usages) {
  std::vector<const Usage*> sorted;
  for (const Usage& usage : usages) sorted.push_back(&usage);
  std::stable_partition(sorted.begin(), sorted.end(),
                        [](const Usage* usage) { return contains(usage->name, " "); });
  return sorted;
}

std::map<std::string_view, std::string> continued_verbs(std::span<const Usage> usages) {
  std::map<std::string_view, std::string> verbs;
  for (const Usage& usage : usages) {
    const auto [first, second] = cut(usage.name, ' ');
    if (!second.empty()) verbs[first] = words_after(first, usages);
  }
  return verbs;
}

}  // namespace kfast::cli
