#include "validate/checks.h"

#include "base/text.h"

namespace kfast::rules {

bool require(const Field& field) {
  if (!field.is_empty() || field.value().is_map()) return true;
  field.reject(Rule::required_field, "is required");
  return false;
}

bool forbid(const Field& field, std::string_view circumstance) {
  if (field.is_set()) field.reject(Rule::forbidden_field, "is not allowed {}", circumstance);
  return !field.is_set();
}

bool check_text(const Field& field, const TextRule& rule) {
  return field.text().empty() || check_text(field, field.text(), rule);
}

bool check_text(const Field& field, std::string_view text, const TextRule& rule) {
  if (rule.holds(text)) return true;
  field.reject("{} must be {}", in_quotes(text), rule.demand);
  return false;
}

bool check_one_of(const Field& field, std::initializer_list<std::string_view> choices) {
  return field.text().empty() || check_one_of(field, field.text(), choices);
}

bool check_one_of(const Field& field, std::string_view text,
                  std::initializer_list<std::string_view> choices) {
  if (is_one_of(text, choices)) return true;
  field.reject(Rule::unsupported_value, "{} is not one of {}", in_quotes(text), join(choices, ", "));
  return false;
}

bool check_text_if_set(const Field& field, const TextRule& rule) {
  return !field.is_set() || check_text(field, field.text(), rule);
}

bool check_one_of_if_set(const Field& field, std::initializer_list<std::string_view> choices) {
  return !field.is_set() || check_one_of(field, field.text(), choices);
}

bool require_text(const Field& field, const TextRule& rule) {
  return require(field) && check_text(field, rule);
}

bool check_most_bytes(const Field& field, std::size_t most) {
  if (field.text().size() > most) field.reject("is longer than {} bytes", most);
  return field.text().size() <= most;
}

bool check_one_line(const Field& field) {
  if (has_line_break(field.text())) field.reject("must be one line");
  return !has_line_break(field.text());
}

bool check_most_items(const Field& field, std::size_t most) {
  if (field.size() > most) field.reject("has {} items, and at most {} are allowed", field.size(), most);
  return field.size() <= most;
}

bool check_range(const Field& field, std::int64_t lowest, std::int64_t highest) {
  const std::int64_t number = field.integer(lowest);
  if (number >= lowest && number <= highest) return true;
  field.reject("{} is not between {} and {}", number, lowest, highest);
  return false;
}

bool check_at_least(const Field& field, std::int64_t lowest) {
  if (field.integer(lowest) >= lowest) return true;
  field.reject("{} must be at least {}", field.integer(), lowest);
  return false;
}

}  // namespace kfast::rules
