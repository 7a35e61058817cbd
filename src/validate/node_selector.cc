#include "validate/node_selector.h"

#include "base/text.h"
#include "validate/features.h"

namespace kfast::rules {
namespace {

void check_single_value(const Field& values, std::string_view test) {
  if (values.size() != 1) values.reject("must have exactly one item with the operator {}", test);
}

void check_node_label_test(const Field& requirement, bool checks_values) {
  const std::string_view test = requirement["operator"].text();
  const Field values = requirement["values"];
  require_text(requirement["key"], kQualifiedName);
  check_one_of(requirement["operator"], test, {"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"});
  if (is_one_of(test, {"In", "NotIn"})) require(values);
  if (is_one_of(test, {"Gt", "Lt"})) check_single_value(values, test);
  if (is_one_of(test, {"Exists", "DoesNotExist"}) && !values.is_empty()) {
    values.reject(Rule::forbidden_field, "must be empty with the operator {}", test);
  }
  if (!checks_values) return;
  for (const Field value : values.items()) check_text(value, kLabelValue);
}

void check_node_field_test(const Field& requirement) {
  const std::string_view test = requirement["operator"].text();
  check_one_of(requirement["key"], requirement["key"].text(), {"metadata.name"});
  if (check_one_of(requirement["operator"], test, {"In", "NotIn"}))
    check_single_value(requirement["values"], test);
  for (const Field name : requirement["values"].items()) require_text(name, kDnsSubdomain);
}

}  // namespace

void check_node_selector_term(const Field& term, bool checks_values) {
  for (const Field test : term["matchExpressions"].items()) check_node_label_test(test, checks_values);
  for (const Field test : term["matchFields"].items()) check_node_field_test(test);
}

void check_node_selector(const Field& selector, const Subject& owner) {
  if (!selector.is_set() || !require(selector["nodeSelectorTerms"])) return;
  for (const Field term : selector["nodeSelectorTerms"].items()) {
    check_node_selector_term(term, has(owner, Feature::checked_node_selector_values));
  }
}

}  // namespace kfast::rules
