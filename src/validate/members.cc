#include "validate/members.h"

#include <algorithm>

#include "base/spelling.h"
#include "base/text.h"

namespace kfast::rules {

bool check_one_member(const Field& map, std::initializer_list<std::string_view> keys) {
  std::string_view chosen;
  for (const auto [key, field] : map.entries()) {
    if (!field.is_set() || !is_one_of(key, keys)) continue;
    if (!chosen.empty()) {
      field.reject(Rule::forbidden_field, "is not allowed together with {}", chosen);
      return false;
    }
    chosen = key;
  }
  if (chosen.empty()) map.reject(Rule::required_field, "needs one of {}", join(keys, ", "));
  return !chosen.empty();
}

void reject_unknown_name(const Field& name, Value list, std::string_view list_name) {
  constexpr std::size_t kMostCandidates = 100;
  std::vector<std::string_view> names;
  for (const Value item : list.items().first(std::min(list.size(), kMostCandidates))) {
    names.push_back(item["name"].text());
  }
  name.report(Severity::error, Rule::invalid_value,
              fmt::format("{} is not among the {}", in_quotes(name.text()), list_name),
              did_you_mean(name.text(), names));
}

ItemIndex::ItemIndex(Value list, NameOf name_of) : list_(list), name_of_(name_of) {
  constexpr std::size_t kLongestUnindexed = 64;
  if (list.size() <= kLongestUnindexed) return;
  sorted_.assign(list.items().begin(), list.items().end());
  std::ranges::sort(sorted_, {}, name_of_);
}

Value ItemIndex::find(std::string_view text) const {
  if (sorted_.empty()) {
    const auto found = std::ranges::find(list_.items(), text, name_of_);
    return found == list_.items().end() ? Value() : *found;
  }
  const auto found = std::ranges::lower_bound(sorted_, text, {}, name_of_);
  return found == sorted_.end() || name_of_(*found) != text ? Value() : *found;
}

}  // namespace kfast::rules
