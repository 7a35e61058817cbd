#include "validate/metadata.h"

#include "base/text.h"

namespace kfast::rules {

void check_labels(const Field& labels) {
  for (const auto [key, value] : labels.entries()) {
    check_text(value, key, kQualifiedName);
    check_text(value, kLabelValue);
  }
}

void check_annotations(const Field& annotations) {
  constexpr std::size_t kMostBytes = 256 << 10;
  std::size_t bytes = 0;
  for (const auto [key, value] : annotations.entries()) {
    if (!is_qualified_name(key) && !is_qualified_name(to_lower(key))) check_text(value, key, kQualifiedName);
    bytes += key.size() + value.text().size();
  }
  if (bytes > kMostBytes) annotations.reject("take {} bytes, and at most {} are allowed", bytes, kMostBytes);
}

void check_label_selector(const Field& selector) {
  check_labels(selector["matchLabels"]);
  for (const Field expression : selector["matchExpressions"].items()) {
    const std::string_view test = expression["operator"].text();
    const Field values = expression["values"];
    check_text(expression["key"], expression["key"].text(), kQualifiedName);
    if (!check_one_of(expression["operator"], test, {"In", "NotIn", "Exists", "DoesNotExist"})) continue;
    if (is_one_of(test, {"In", "NotIn"})) {
      require(values);
    } else if (!values.is_empty()) {
      values.reject("must be empty with the operator {}", test);
    }
    for (const Field value : values.items()) check_text(value, kLabelValue);
  }
}

bool selects(Value selector, Value labels) {
  const auto has_label = [&](const Member& wanted) {
    return labels[wanted.name()].exists() && labels[wanted.name()].text() == wanted.value.text();
  };
  const auto meets = [&](Value expression) {
    const Value label = labels[expression["key"].text()];
    const std::string_view test = expression["operator"].text();
    const auto equals = [&](Value value) { return value.text() == label.text(); };
    const bool is_listed = label.exists() && std::ranges::any_of(expression["values"].items(), equals);
    return test == "In" ? is_listed : test == "NotIn" ? !is_listed : label.exists() == (test == "Exists");
  };
  return std::ranges::all_of(selector["matchLabels"].members(), has_label) &&
         std::ranges::all_of(selector["matchExpressions"].items(), meets);
}

void check_metadata(const Field& metadata, const TextRule& name_rule, bool is_namespaced) {
  if (metadata["generateName"].is_empty()) require(metadata["name"]);
  check_text(metadata["name"], name_rule);
  if (is_namespaced) check_text(metadata["namespace"], kDnsLabel);
  check_labels(metadata["labels"]);
  check_annotations(metadata["annotations"]);
}

}  // namespace kfast::rules
