#include "validate/warnings/common.h"

#include <algorithm>
#include <array>
#include <set>

#include "value/quantities.h"

namespace kfast::rules::warnings {

void warn(const Field& field, Rule rule, std::string message, std::string hint) {
  field.report(Severity::warning, rule, std::move(message), std::move(hint));
}

void check_annotation(const Field& metadata, std::string_view key, std::string_view successor) {
  const Field annotation = metadata["annotations"][key];
  if (annotation.value().exists())
    warn(annotation, Rule::deprecated_annotation, "is deprecated", fmt::format("use {}", successor));
}

// Not with SeenIdentities, which would allocate for the few dozen variables that many containers have.
void for_each_repeat(const Field& list, std::string_view key, void (*on_repeat)(const Field& item)) {
  if (list.size() < 2) return;
  std::array<std::string_view, 64> first;
  std::size_t count = 0;
  std::set<std::string_view> rest;
  for (const Field item : list.items()) {
    const std::string_view text = item.value()[key].text();
    bool is_new = true;
    for (std::size_t i = 0; i < count && is_new; ++i) is_new = !is_same_name(first[i], text);
    if (is_new && count < first.size()) {
      first[count++] = text;
    } else if (!is_new || !rest.insert(text).second) {
      on_repeat(item);
    }
  }
}

bool check_whole_bytes(const Field& amount) {
  const auto may_divide = [](char c) { return c == '.' || c == '-' || c == 'm' || c == 'u' || c == 'n'; };
  if (amount.value().type() != Value::Type::real && std::ranges::none_of(amount.text(), may_divide))
    return false;
  // The server looks no closer than thousandths.
  const std::int64_t millis = quantity_or_zero(amount.value()).millis();
  if (millis % 1000 == 0 || millis == INT64_MAX) return false;
  warn(amount, Rule::fractional_bytes, "is not a whole number of bytes",
       amount.text().ends_with('m') ? "m means thousandths of a byte; for megabytes write M or Mi"
                                    : "write it as a whole number of a smaller unit");
  return true;
}

}  // namespace kfast::rules::warnings
