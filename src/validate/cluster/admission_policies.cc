#include "base/text.h"
#include "validate/cluster/common.h"
#include "validate/cluster/expressions.h"
#include "validate/cluster/kinds.h"
#include "validate/cluster/matching.h"
#include "validate/comparisons.h"
#include "validate/metadata.h"

namespace kfast::rules::cluster {
namespace {

bool is_api_version(std::string_view text) {
  const auto [group, version] = cut(text, '/');
  if (!contains(text, "/")) return is_dns_1035_label(text);
  return (group.empty() || is_dns_subdomain(group)) && is_dns_1035_label(version);
}

constexpr TextRule kApiVersion{is_api_version, "a version, or a group and a version, such as apps/v1"};
constexpr TextRule kVariableName{
    [](std::string_view text) { return is_identifier(text) && !cel::is_reserved_word(text); },
    "letters, digits and '_', with no digit first, and no word that CEL reserves"};

void check_matched_requests(const Field& match) {
  check_request_filters(match);
  check_request_rules(match["resourceRules"]);
  check_request_rules(match["excludeResourceRules"]);
}

void check_validation(const Field& validation, const ExpressionScope& scope) {
  scope.check_condition(validation["expression"]);
  if (!validation["messageExpression"].is_empty()) scope.check_message(validation["messageExpression"]);
  const Field message = validation["message"];
  if (!message.is_empty() && trim(message.text()).empty()) message.reject("is blank");
  check_one_line(message);
  check_one_of_if_set(validation["reason"], {"Forbidden", "Invalid", "RequestEntityTooLarge"});
}

void check_audit_annotations(const Subject& policy, const ExpressionScope& scope) {
  constexpr std::size_t kLongestExpression = 5 << 10;
  const Field annotations = policy.object["spec"]["auditAnnotations"];
  check_most_items(annotations, 20);
  check_unique(annotations, "key");
  for (const Field annotation : annotations.items()) {
    require_text(annotation["key"], kLabelValue);
    const Field expression = annotation["valueExpression"];
    if (trim(expression.text()).size() > kLongestExpression)
      expression.reject("is longer than {} bytes", kLongestExpression);
    scope.check_audit_value(expression);
  }
}

}  // namespace

void check_admission_policy(const Subject& policy) {
  const Field spec = policy.object["spec"];
  check_one_of_if_set(spec["failurePolicy"], {"Fail", "Ignore"});
  if (spec["paramKind"].is_set()) {
    require_text(spec["paramKind"]["apiVersion"], kApiVersion);
    require_text(spec["paramKind"]["kind"], kKindName);
  }
  require(spec["matchConstraints"]["resourceRules"]);
  check_matched_requests(spec["matchConstraints"]);
  if (spec["validations"].is_empty() && spec["auditAnnotations"].is_empty()) {
    spec.reject(Rule::required_field, "needs validations or auditAnnotations");
  }

  ExpressionScope scope(policy, spec["paramKind"].is_set());
  check_match_conditions(spec["matchConditions"], scope);
  for (const Field variable : spec["variables"].items()) {
    require_text(variable["name"], kVariableName);
    scope.add_variable(variable["name"].text(), variable["expression"]);
  }
  for (const Field validation : spec["validations"].items()) check_validation(validation, scope);
  check_audit_annotations(policy, scope);
}

void check_policy_binding(const Subject& binding) {
  const Field spec = binding.object["spec"];
  require_text(spec["policyName"], kDnsSubdomain);
  check_matched_requests(spec["matchResources"]);

  const Field actions = spec["validationActions"];
  require(actions);
  check_unique(actions);
  for (const Field action : actions.items()) check_one_of(action, action.text(), {"Deny", "Warn", "Audit"});
  if (lists(actions.value(), "Deny") && lists(actions.value(), "Warn"))
    actions.reject(Rule::forbidden_field, "cannot have both Deny and Warn");

  const Field params = spec["paramRef"];
  if (!params.is_set()) return;
  if (params["name"].is_empty() != params["selector"].is_set())
    params.reject(Rule::required_field, "needs either name or selector");
  check_text(params["name"], kPathSegment);
  check_label_selector(params["selector"]);
  if (require(params["parameterNotFoundAction"]))
    check_one_of(params["parameterNotFoundAction"], {"Allow", "Deny"});
}

}  // namespace kfast::rules::cluster
