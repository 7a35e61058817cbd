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

// What both kinds of policy have. It leaves their variables in `scope`.
void check_policy_frame(const Field& spec, ExpressionScope& scope) {
  check_one_of_if_set(spec["failurePolicy"], {"Fail", "Ignore"});
  if (spec["paramKind"].is_set()) {
    require_text(spec["paramKind"]["apiVersion"], kApiVersion);
    require_text(spec["paramKind"]["kind"], kKindName);
  }
  require(spec["matchConstraints"]["resourceRules"]);
  check_matched_requests(spec["matchConstraints"]);
  check_match_conditions(spec["matchConditions"], scope);
  for (const Field variable : spec["variables"].items()) {
    require_text(variable["name"], kVariableName);
    scope.add_variable(variable["name"].text(), variable["expression"]);
  }
}

void check_binding_frame(const Field& spec) {
  require_text(spec["policyName"], kDnsSubdomain);
  check_matched_requests(spec["matchResources"]);
  const Field params = spec["paramRef"];
  if (!params.is_set()) return;
  if (params["name"].is_empty() != params["selector"].is_set())
    params.reject(Rule::required_field, "needs either name or selector");
  check_text(params["name"], kPathSegment);
  check_label_selector(params["selector"]);
  if (require(params["parameterNotFoundAction"]))
    check_one_of(params["parameterNotFoundAction"], {"Allow", "Deny"});
}

void forbid_deletes(const Field& match) {
  for (const Field rule : match["resourceRules"].items()) {
    for (const Field operation : rule["operations"].items()) {
      if (operation.text() == "DELETE")
        operation.reject(Rule::unsupported_value, "cannot be DELETE, which has no object to mutate");
    }
  }
}

void check_mutation(const Field& mutation, const ExpressionScope& scope) {
  const Field type = mutation["patchType"];
  if (!require(type) || !check_one_of(type, {"ApplyConfiguration", "JSONPatch"})) return;
  const bool is_json = type.text() == "JSONPatch";
  const Field patch = mutation[is_json ? "jsonPatch" : "applyConfiguration"];
  forbid(mutation[is_json ? "applyConfiguration" : "jsonPatch"], "with this patchType");
  if (require(patch)) scope.check_patch(patch["expression"], is_json);
}

}  // namespace

void check_admission_policy(const Subject& policy) {
  const Field spec = policy.object["spec"];
  ExpressionScope scope(policy, spec["paramKind"].is_set());
  check_policy_frame(spec, scope);
  if (spec["validations"].is_empty() && spec["auditAnnotations"].is_empty()) {
    spec.reject(Rule::required_field, "needs validations or auditAnnotations");
  }
  for (const Field validation : spec["validations"].items()) check_validation(validation, scope);
  check_audit_annotations(policy, scope);
}

void check_policy_binding(const Subject& binding) {
  const Field spec = binding.object["spec"];
  check_binding_frame(spec);
  const Field actions = spec["validationActions"];
  require(actions);
  check_unique(actions);
  for (const Field action : actions.items()) check_one_of(action, action.text(), {"Deny", "Warn", "Audit"});
  if (lists(actions.value(), "Deny") && lists(actions.value(), "Warn"))
    actions.reject(Rule::forbidden_field, "cannot have both Deny and Warn");
}

void check_mutating_policy(const Subject& policy) {
  const Field spec = policy.object["spec"];
  ExpressionScope scope(policy, spec["paramKind"].is_set());
  check_policy_frame(spec, scope);
  forbid_deletes(spec["matchConstraints"]);
  if (require(spec["reinvocationPolicy"])) check_one_of(spec["reinvocationPolicy"], {"Never", "IfNeeded"});
  require(spec["mutations"]);
  for (const Field mutation : spec["mutations"].items()) check_mutation(mutation, scope);
}

void check_mutating_binding(const Subject& binding) {
  check_binding_frame(binding.object["spec"]);
  forbid_deletes(binding.object["spec"]["matchResources"]);
}

}  // namespace kfast::rules::cluster
