#include "validate/comparisons.h"
#include "validate/config/kinds.h"
#include "validate/metadata.h"

namespace kfast::rules::config {
namespace {

constexpr std::string_view kRbacGroup = "rbac.authorization.k8s.io";

enum class Reach : std::uint8_t { one_namespace, cluster };

void check_access_rules(const Field& rules, Reach reach) {
  for (const Field rule : rules.items()) {
    require(rule["verbs"]);
    const Field urls = rule["nonResourceURLs"];
    if (urls.is_empty()) {
      require(rule["apiGroups"]);
      require(rule["resources"]);
    } else if (reach == Reach::one_namespace) {
      urls.reject(Rule::forbidden_field, "is allowed only in a ClusterRole");
    } else if (!rule["apiGroups"].is_empty() || !rule["resources"].is_empty() ||
               !rule["resourceNames"].is_empty()) {
      urls.reject("cannot share a rule with apiGroups, resources or resourceNames");
    }
  }
}

void check_bound_subject(const Field& subject, Reach reach) {
  const Field kind = subject["kind"];
  require(subject["name"]);
  if (!require(kind) || !check_one_of(kind, {"ServiceAccount", "User", "Group"})) return;
  if (kind.text() != "ServiceAccount") {
    check_one_of(subject["apiGroup"], {kRbacGroup});
    return;
  }
  check_text(subject["name"], kDnsSubdomain);
  if (!subject["apiGroup"].is_empty())
    subject["apiGroup"].reject(Rule::forbidden_field, "must be empty for a ServiceAccount");
  if (reach == Reach::cluster) require(subject["namespace"]);
}

void check_binding(const Field& binding, Reach reach) {
  for (const Field subject : binding["subjects"].items()) check_bound_subject(subject, reach);
  const Field role = binding["roleRef"];
  if (!require(role)) return;
  check_one_of(role["apiGroup"], {kRbacGroup});
  require_text(role["name"], kPathSegment);
  if (!require(role["kind"])) return;
  if (reach == Reach::cluster) {
    check_one_of(role["kind"], {"ClusterRole"});
  } else {
    check_one_of(role["kind"], {"Role", "ClusterRole"});
  }
}

}  // namespace

void check_role(const Subject& role) { check_access_rules(role.object["rules"], Reach::one_namespace); }

void check_cluster_role(const Subject& role) {
  check_access_rules(role.object["rules"], Reach::cluster);
  const Field aggregation = role.object["aggregationRule"];
  // A rule that an update leaves alone may stem from a more lenient server.
  if (!aggregation.is_set() || aggregation.value() == role.old["aggregationRule"]) return;
  require(aggregation["clusterRoleSelectors"]);
  for (const Field selector : aggregation["clusterRoleSelectors"].items()) check_label_selector(selector);
}

void check_role_binding(const Subject& binding) { check_binding(binding.object, Reach::one_namespace); }

void check_cluster_role_binding(const Subject& binding) { check_binding(binding.object, Reach::cluster); }

void check_role_binding_update(const Subject& binding) {
  check_unchanged(binding.object["roleRef"]["kind"], binding.old["roleRef"]["kind"]);
  check_unchanged(binding.object["roleRef"]["name"], binding.old["roleRef"]["name"]);
}

}  // namespace kfast::rules::config
