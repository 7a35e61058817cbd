#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "ready/signs.h"
#include "ready/status.h"
#include "ready/verdict.h"
#include "ready/vocabulary.h"

namespace kfast::ready {
namespace {

// These speak for the whole object. Beside one that is true, a condition about a part may be false for
// good, as for a feature that is switched off.
bool is_summary(std::string_view type) {
  return is_one_of(type, {"Ready", "Available", "Healthy", "Programmed"});
}

// The same for work that ends, but only once it is true.
bool has_finished(Value condition) {
  return is_true(condition) &&
         is_one_of(condition["type"].text(), {"Succeeded", "Successful", "Complete", "Completed"});
}

bool is_essential(std::string_view type) {
  return is_summary(type) ||
         is_one_of(type, {"Synced", "Accepted", "Reconciled", "Installed", "ResolvedRefs"});
}

bool tells_of_failure(Value condition) {
  const std::vector<std::string> words = words_of(condition["reason"].text());
  return !words.empty() && is_one_of(words.back(), {"failed", "error", "exceeded", "aborted"}) &&
         meaning_of_state(condition["reason"].text()) == Meaning::bad;
}

bool speaks_against(Value condition, bool has_summary) {
  const std::string_view type = condition["type"].text();
  if (!is_essential(type) && condition["severity"].text() == "Info") return false;
  switch (meaning_of_condition(type)) {
    case Meaning::good:
      if (has_summary && !is_essential(type) && !has_finished(condition)) return false;
      return !is_true(condition) || tells_of_failure(condition);
    case Meaning::bad:
      return is_true(condition);
    case Meaning::busy:
      // In the manner of a Deployment, Progressing stays true when all is done, and turns false on failure.
      if (is_true(condition)) return meaning_of_state(condition["reason"].text()) != Meaning::good;
      return type == "Progressing" && tells_of_failure(condition);
    case Meaning::unknown:
      break;
  }
  return false;
}

std::string worded(Value condition) {
  const std::string_view status = is_true(condition) ? "true" : is_false(condition) ? "false" : "unknown";
  return explained(fmt::format("its {} condition is {}", condition["type"].text(), status), condition);
}

// The last of each type, with the most telling first.
std::vector<Value> latest_conditions(Value holder) {
  std::map<std::string_view, Value> by_type;
  for (const Value condition : holder["conditions"].items()) {
    if (condition["status"].is_set()) by_type[condition["type"].text()] = condition;
  }
  std::vector<Value> latest;
  latest.reserve(by_type.size());
  for (const auto& entry : by_type) latest.push_back(entry.second);
  std::ranges::stable_sort(latest, {}, [](Value condition) {
    const std::string_view type = condition["type"].text();
    return std::pair(condition["message"].text().empty(), type == "Ready" ? 0 : is_essential(type) ? 1 : 2);
  });
  return latest;
}

}  // namespace

Signs read_conditions(Value holder, Value live) {
  const std::vector<Value> conditions = latest_conditions(holder);
  const bool has_summary = std::ranges::any_of(conditions, [](Value condition) {
    return is_summary(condition["type"].text()) || has_finished(condition);
  });
  const auto is_current = [&](Value condition) { return !is_outdated(condition, live); };
  Signs signs;
  for (const Value condition : conditions) {
    const std::string_view type = condition["type"].text();
    if (!is_current(condition)) {
      // A lesser condition may be left over from a generation that needed it.
      if (is_summary(type) || (!has_summary && is_essential(type)) ||
          std::ranges::none_of(conditions, is_current))
        signs.object(unobserved().reason);
    } else if (speaks_against(condition, has_summary)) {
      signs.object(worded(condition));
    } else {
      signs.is_affirmed |= is_summary(type) || has_finished(condition);
    }
  }
  return signs;
}

}  // namespace kfast::ready
