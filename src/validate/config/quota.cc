#include "base/text.h"
#include "validate/comparisons.h"
#include "validate/config/kinds.h"
#include "validate/resource_names.h"

namespace kfast::rules::config {
namespace {

constexpr std::pair<std::string_view, std::string_view> kOppositeScopes[] = {
    {"BestEffort", "NotBestEffort"}, {"Terminating", "NotTerminating"}};

bool scope_covers(std::string_view scope, std::string_view resource) {
  if (contains(resource, "/")) return true;
  if (scope == "VolumeAttributesClass")
    return is_one_of(resource, {"persistentvolumeclaims", "requests.storage"});
  return resource == "pods" ||
         (scope != "BestEffort" && is_one_of(resource, {"cpu", "memory", "requests.cpu", "requests.memory",
                                                        "limits.cpu", "limits.memory"}));
}

void check_scope(const Field& scope, const Subject& quota) {
  if (!check_one_of(scope, scope.text(),
                    {"Terminating", "NotTerminating", "BestEffort", "NotBestEffort", "PriorityClass",
                     "CrossNamespacePodAffinity", "VolumeAttributesClass"})) {
    return;
  }
  if (scope.text() == "VolumeAttributesClass" && quota.minor < 33)
    return scope.reject("needs Kubernetes 1.33 or later");
  for (const auto [resource, amount] : quota.object["spec"]["hard"].entries()) {
    if (!scope_covers(scope.text(), resource))
      amount.reject("cannot be limited in the scope {}", scope.text());
  }
}

void check_scope_selector(const Field& expressions, const Subject& quota) {
  for (const Field expression : expressions.items()) {
    const Field test = expression["operator"];
    check_scope(expression["scopeName"], quota);
    if (is_one_of(expression["scopeName"].text(), {"PriorityClass", "VolumeAttributesClass"})) {
      check_one_of(test, test.text(), {"In", "NotIn", "Exists", "DoesNotExist"});
    } else {
      check_one_of(test, test.text(), {"Exists"});
    }
    if (is_one_of(test.text(), {"In", "NotIn"})) {
      require(expression["values"]);
    } else if (!expression["values"].is_empty()) {
      forbid(expression["values"], "unless the operator is In or NotIn");
    }
  }
}

bool selects_scope(Value expressions, std::string_view scope) {
  return std::ranges::any_of(expressions.items(),
                             [&](Value one) { return one["scopeName"].text() == scope; });
}

}  // namespace

void check_quota(const Subject& quota) {
  const Field spec = quota.object["spec"];
  for (const auto [resource, amount] : spec["hard"].entries()) {
    check_quota_resource_name(amount, resource);
    check_resource_amount(amount, resource);
  }
  const Field scopes = spec["scopes"];
  const Field expressions = spec["scopeSelector"]["matchExpressions"];
  for (const Field scope : scopes.items()) check_scope(scope, quota);
  check_scope_selector(expressions, quota);
  for (const auto& [one, other] : kOppositeScopes) {
    if (lists(scopes.value(), one) && lists(scopes.value(), other))
      scopes.reject(Rule::forbidden_field, "cannot have both {} and {}", one, other);
    if (selects_scope(expressions.value(), one) && selects_scope(expressions.value(), other)) {
      expressions.reject(Rule::forbidden_field, "cannot have both {} and {}", one, other);
    }
  }
}

void check_quota_update(const Subject& quota) {
  const Field scopes = quota.object["spec"]["scopes"];
  const Value old = quota.old["spec"]["scopes"];
  const auto is_within = [](Value some, Value all) {
    return std::ranges::all_of(some.items(), [&](Value scope) { return lists(all, scope.text()); });
  };
  if (!is_within(scopes.value(), old) || !is_within(old, scopes.value())) reject_change(scopes);
}

}  // namespace kfast::rules::config
