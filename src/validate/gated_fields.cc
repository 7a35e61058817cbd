#include "validate/gated_fields.h"

#include <algorithm>

#include "base/text.h"
#include "validate/pod/pod.h"
#include "validate/stored_form.h"

namespace kfast::rules {
namespace {

struct GatedField {
  std::string_view key;
  Gate gate;
  std::string_view parent = {};                          // Any, if empty.
  bool (*applies)(Value value, Value holder) = nullptr;  // Always, if null.
};

bool is_sidecar_policy(Value policy) { return policy.text() == "Always"; }

constexpr GatedField kDroppedFields[] = {
    {"bindMountOptions", "VolumeBindMountOptions"},
    {"claims", "DynamicResourceAllocation"},
    {"clusterTrustBundle", "ClusterTrustBundleProjection"},
    {"defaultUser", "AtomicWriteVolumeUserFields"},
    {"evictionResponders", "EvictionRequestAPI"},
    {"fileKeyRef", "EnvFiles"},
    {"hostUsers", "UserNamespacesSupport"},
    {"hostnameOverride", "HostnameOverride"},
    {"image", "ImageVolume", "volumes"},
    {"managedBy", "JobManagedBy"},
    {"matchLabelKeys", "MatchLabelKeysInPodTopologySpread", "topologySpreadConstraints"},
    {"matchLabelKeys", "MatchLabelKeysInPodAffinity"},
    {"maxUnavailable", "MaxUnavailableStatefulSet"},
    {"mismatchLabelKeys", "MatchLabelKeysInPodAffinity"},
    {"mode", "EmptyDirVolumeMode", "emptyDir"},
    {"mode", "GRPCContainerProbeTLS", "grpc"},
    {"podCertificate", "PodCertificateRequest"},
    {"procMount", "ProcMountType", {}, [](Value type, Value) { return type.text() != "Default"; }},
    {"protocol", "H2CContainerProbe", "httpGet"},
    {"recursiveReadOnly", "RecursiveReadOnlyMounts"},
    {"resizePolicy", "InPlacePodVerticalScaling"},
    {"resourceClaims", "DynamicResourceAllocation"},
    {"resources", "PodLevelResources", "spec", [](Value, Value spec) { return spec["containers"].exists(); }},
    {"restartPolicy", "ContainerRestartRules", "containers"},
    {"restartPolicy", "ContainerRestartRules", "initContainers",
     [](Value policy, Value) { return !is_sidecar_policy(policy); }},
    {"restartPolicyRules", "ContainerRestartRules"},
    {"scheduling", "WorkloadWithJob"},
    {"schedulingGroup", "GenericWorkload"},
    {"seLinuxChangePolicy", "SELinuxChangePolicy"},
    {"stopSignal", "ContainerStopSignals"},
    {"successPolicy", "JobSuccessPolicy"},
    {"supplementalGroupsPolicy", "SupplementalGroupsPolicy"},
    {"tolerance", "HPAConfigurableTolerance"},
    {"user", "AtomicWriteVolumeUserFields", {}, [](Value user, Value) { return user.is_number(); }},
    {"volumeAttributesClassName", "VolumeAttributesClass"},
    {"workloadRef", "GenericWorkload"},
};

bool needs_relaxed_env_name(Value name, Value /*holder*/) {
  return !name.text().empty() && !pod::is_strict_env_name(name.text());
}

bool has_relaxed_search(Value searches, Value /*holder*/) {
  return !std::ranges::all_of(searches.items(), pod::is_search_domain, &Value::text);
}

// Without their gates these are refused.
constexpr GatedField kGatedValues[] = {
    {"action", "RestartAllContainersOnContainerExits", "restartPolicyRules",
     [](Value action, Value) { return action.text() == "RestartAllContainers"; }},
    {"dataSourceRef", "CrossNamespaceVolumeDataSource"},
    {"hostNetwork", "UserNamespacesHostNetworkSupport", "spec",
     [](Value on, Value spec) { return on.is_true() && spec["hostUsers"] == Value::of_bool(false); }},
    {"minReplicas", "HPAScaleToZero", "spec", [](Value count, Value) { return count.integer() == 0; }},
    {"name", "RelaxedEnvironmentVariableValidation", "env", needs_relaxed_env_name},
    {"operator", "TaintTolerationComparisonOperators", "tolerations",
     [](Value test, Value) {
       return is_one_of(test.text(), {"Gt", "Lt"});
     }},
    {"prefix", "RelaxedEnvironmentVariableValidation", "envFrom", needs_relaxed_env_name},
    {"restartPolicyRules", "RestartAllContainersOnContainerExits", "initContainers",
     [](Value, Value container) { return is_sidecar_policy(container["restartPolicy"]); }},
    {"seLinuxChangePolicy", "SELinuxMount", "securityContext",
     [](Value policy, Value) { return policy.text() == "MountOption"; }},
    {"searches", "RelaxedDNSSearchValidation", "dnsConfig", has_relaxed_search},
    {"seconds", "PodLifecycleSleepActionAllowZero", "sleep",
     [](Value seconds, Value) { return seconds.integer() == 0; }},
    {"type", "StatefulSetRecreateStrategy", "updateStrategy",
     [](Value type, Value) { return type.text() == "Recreate"; }},
};

std::optional<Gate> find_gate(std::span<const GatedField> table, std::string_view parent, Value holder,
                              std::string_view key) {
  for (const GatedField& row : table) {
    if (!is_same_name(key, row.key) || (!row.parent.empty() && row.parent != parent)) continue;
    if (row.applies == nullptr || row.applies(holder[key], holder)) return row.gate;
  }
  return {};
}

void add_used_gates(Value value, std::string_view parent, GateSet& used) {
  for (const Value item : value.items()) add_used_gates(item, parent, used);
  for (const Member& member : value.members()) {
    const std::string_view key = member.name();
    if (!member.value.is_set() || is_one_of(key, {"metadata", "status"}) || has_free_keys(key)) continue;
    if (const auto gate = gate_of(parent, value, key)) used.set(gate->index());
    if (const auto gate = find_gate(kGatedValues, parent, value, key)) used.set(gate->index());
    add_used_gates(member.value, key, used);
  }
}

}  // namespace

std::optional<Gate> gate_of(std::string_view parent, Value holder, std::string_view key) {
  return find_gate(kDroppedFields, parent, holder, key);
}

GateSet gates_in_use(Value live) {
  GateSet used;
  add_used_gates(live, {}, used);
  return used;
}

}  // namespace kfast::rules
