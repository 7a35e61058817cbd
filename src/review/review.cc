#include "review/review.h"

#include "base/rule.h"
#include "base/text.h"

namespace kfast::review {

std::string title_of(const PlannedObject& object) {
  std::string title = fmt::format("{}/{}", shortened(object.kind, 100), shortened(object.name, 300));
  if (!object.namespace_name.empty()) title += " in " + shortened(object.namespace_name, 100);
  return object.overlay.empty() ? title : fmt::format("{}, from {}", title, shortened(object.overlay, 300));
}

std::string title_of_step(std::string_view phase, std::int64_t wave) {
  return wave == 0 ? std::string(phase) : fmt::format("{}, wave {}", phase, wave);
}

Result<> check_effect_words(const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    if (std::ranges::count(kEffectWords, word) == 0)
      return fail("--fail-on takes {}, not {}", join(kEffectWords, ", "), in_quotes(word));
  }
  return {};
}

std::optional<Finding> find_forbidden_effects(const Review& review, const std::vector<std::string>& words) {
  std::vector<std::string> found;
  for (const PlannedObject& object : review.objects) {
    for (const Effect& effect : object.effects) {
      if (std::ranges::count(words, word_for(effect.kind)) > 0)
        found.push_back(fmt::format("{} for {}", word_for(effect.kind), title_of(object)));
    }
  }
  if (found.empty()) return std::nullopt;
  return Finding{
      .message = fmt::format("--fail-on forbids {}{}", found[0],
                             found.size() == 1 ? "" : fmt::format(", and {} more", found.size() - 1)),
      .rule = id_of(Rule::forbidden_effect)};
}

}  // namespace kfast::review
