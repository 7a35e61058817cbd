#include "validate/warnings/common.h"
#include "validate/warnings/kinds.h"
#include "value/quantities.h"

namespace kfast::rules::warnings {

void check_node(const Subject& node) {
  const Field spec = node.object["spec"];
  // The server drops it from a Node that has none yet.
  if (spec["configSource"].is_set() && node.old["spec"]["configSource"].is_set())
    warn(spec["configSource"], Rule::deprecated_field, "belongs to a feature that was removed");
  if (!spec["externalID"].is_empty())
    warn(spec["externalID"], Rule::deprecated_field, "is deprecated, and nothing reads it");
  if (!sends(node, Since::addresses_in_all_kinds)) return;
  // If the two disagree, the older field wins.
  const Field first = spec["podCIDR"];
  const Field ranges = spec["podCIDRs"];
  if (!first.is_empty() && (ranges.size() == 0 || ranges.at(0).text() != first.text()))
    return check_address_range(first, node);
  for (const Field range : ranges.items()) check_address_range(range, node);
}

void check_runtime_class(const Subject& runtime_class) {
  check_node_labels(runtime_class.object["scheduling"]["nodeSelector"], runtime_class);
}

void check_service_account(const Subject& account) {
  constexpr std::string_view kEnforce = "kubernetes.io/enforce-mountable-secrets";
  if (sends(account, Since::mountable_secrets_annotation) &&
      !account.old["metadata"]["annotations"][kEnforce].exists()) {
    check_annotation(account.object["metadata"], kEnforce, "namespaces to keep Secrets apart");
  }
}

void check_quota(const Subject& quota) {
  if (quota.old.exists() || !sends(quota, Since::quota_requests)) return;
  const Field hard = quota.object["spec"]["hard"];
  const auto compare = [&](std::string_view of_requests, std::string_view of_limits) {
    const Field requests = hard[of_requests];
    const Field limits = hard[of_limits];
    if (requests.is_set() && limits.is_set() &&
        quantity_or_zero(requests.value()) > quantity_or_zero(limits.value())) {
      warn(requests, Rule::doubtful_value, fmt::format("is above {}, so it can never be used up", of_limits));
    }
  };
  compare(hard["requests.cpu"].is_set() ? "requests.cpu" : "cpu", "limits.cpu");
  compare(hard["requests.memory"].is_set() ? "requests.memory" : "memory", "limits.memory");
  compare("requests.ephemeral-storage", "limits.ephemeral-storage");
}

}  // namespace kfast::rules::warnings
