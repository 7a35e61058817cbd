#include "validate/comparisons.h"

#include <algorithm>

#include "base/text.h"

namespace kfast::rules {
namespace {

bool is_zero(Value value) {
  return value.text().empty() && value.number() == 0 && !value.is_true() && value.items().empty();
}

}  // namespace

bool SeenIdentities::is_new(const Identity& identity) {
  const auto end = first_.begin() + count_;
  if (std::find(first_.begin(), end, identity) != end) return false;
  if (count_ == first_.size()) return rest_.insert(identity).second;
  first_[count_++] = identity;
  return true;
}

bool lists(Value list, std::string_view text) {
  return std::ranges::any_of(list.items(), [&](Value item) { return item.text() == text; });
}

void check_unique(const Field& list, std::string_view what, std::optional<Identity> (*identify)(Value item)) {
  if (list.size() < 2) return;
  SeenIdentities seen;
  for (const Field item : list.items()) {
    const std::optional<Identity> identity = identify(item.value());
    if (identity && !seen.is_new(*identity))
      item.reject(Rule::duplicate_item, "repeats the {} of an earlier item", what);
  }
}

void check_unique(const Field& list, std::string_view key) {
  if (list.size() < 2) return;
  SeenIdentities seen;
  for (const Field item : list.items()) {
    const Field field = key.empty() ? item : item[key];
    if (!seen.is_new({{field.text()}}))
      field.reject(Rule::duplicate_item, "{} is in this list twice", in_quotes(field.text()));
  }
}

bool is_equivalent(Value one, Value other) {
  if (one.is_list() && other.is_list()) return std::ranges::equal(one.items(), other.items(), is_equivalent);
  if (!one.is_map() && !other.is_map()) return one == other || (is_zero(one) && is_zero(other));
  const auto matches_other = [&](const Member& member) {
    return is_equivalent(member.value, other[member.name()]);
  };
  const auto was_compared_or_is_zero = [&](const Member& member) {
    return one[member.name()].exists() || is_equivalent(member.value, {});
  };
  return std::ranges::all_of(one.members(), matches_other) &&
         std::ranges::all_of(other.members(), was_compared_or_is_zero);
}

void reject_change(const Field& field) {
  field.report(Severity::error, Rule::immutable_field, "is immutable",
               "keep the live value, or let --force delete the object and create it anew");
}

void check_unchanged(const Field& field, Value old) {
  if (!is_equivalent(field.value(), old)) reject_change(field);
}

void check_unchanged(const Field& field, Value old, std::string_view fallback) {
  if (field.text_or(fallback) != (old.text().empty() ? fallback : old.text())) reject_change(field);
}

}  // namespace kfast::rules
