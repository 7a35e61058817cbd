#include <limits>

#include "validate/comparisons.h"
#include "validate/metadata.h"
#include "validate/pod/parts.h"
#include "validate/pod/pod.h"

namespace kfast::rules::pod {
namespace {

void check_pod_restart_policy(const Field& policy, const Pod& /*pod*/) {
  check_one_of(policy, {"Always", "OnFailure", "Never"});
}

void check_dns_policy(const Field& policy, const Pod& pod) {
  check_one_of(policy, {"ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"});
  if (policy.text() == "None" && pod.spec["dnsConfig"]["nameservers"].is_empty()) {
    pod.spec["dnsConfig"]["nameservers"].reject(Rule::required_field,
                                                "is required, with a name server, when dnsPolicy is None");
  }
}

void check_object_name(const Field& name, const Pod& /*pod*/) { check_text(name, kDnsSubdomain); }

// A StatefulSet gives each pod its own.
void check_host_label(const Field& name, const Pod& pod) {
  if (pod.owner.object["kind"].text() != "StatefulSet") check_text(name, kDnsLabel);
}

void check_old_service_account(const Field& name, const Pod& pod) {
  if (pod.spec["serviceAccountName"].is_empty()) check_text(name, kDnsSubdomain);
}

void check_active_deadline(const Field& seconds, const Pod& /*pod*/) {
  check_range(seconds, 1, std::numeric_limits<std::int32_t>::max());
}

void check_host_namespace(const Field& is_shared, const Pod& pod) {
  if (is_shared.is_true() && pod.has_own_users()) is_shared.reject("cannot be true when hostUsers is false");
}

void check_host_network(const Field& is_shared, const Pod& pod) {
  if (!pod.has("UserNamespacesHostNetworkSupport")) check_host_namespace(is_shared, pod);
}

void check_hostname_override(const Field& name, const Pod& pod) {
  if (!pod.keeps(name, "HostnameOverride")) return;
  for (const std::string_view key : {"hostNetwork", "setHostnameAsFQDN"}) {
    if (pod.spec[key].is_true()) name.reject(Rule::forbidden_field, "is not allowed when {} is true", key);
  }
  if (check_most_bytes(name, 64)) check_text_if_set(name, kDnsSubdomain);
}

void check_workload_reference(const Field& reference, const Pod& pod) {
  if (!pod.keeps(reference, "GenericWorkload")) return;
  require_text(reference["name"], kDnsSubdomain);
  require_text(reference["podGroup"], kDnsLabel);
  check_text(reference["podGroupReplicaKey"], kDnsLabel);
}

void check_scheduling_group(const Field& group, const Pod& pod) {
  if (pod.keeps(group, "GenericWorkload")) require_text(group["podGroupName"], kDnsSubdomain);
}

void check_pod_tolerations(const Field& tolerations, const Pod& pod) {
  check_tolerations(tolerations, pod.has("TaintTolerationComparisonOperators"));
}

void check_shared_processes(const Field& is_shared, const Pod& pod) {
  if (is_shared.is_true() && pod.spec["hostPID"].is_true())
    is_shared.reject("cannot be true together with hostPID");
}

void check_readiness_gates(const Field& gates, const Pod& /*pod*/) {
  for (const Field gate : gates.items()) require_text(gate["conditionType"], kQualifiedName);
}

void check_scheduling_gates(const Field& gates, const Pod& pod) {
  for (const Field gate : gates.items()) require_text(gate["name"], kQualifiedName);
  check_unique(gates, "name");
  if (pod.is_new_pod() && !gates.is_empty() && !pod.spec["nodeName"].is_empty()) {
    pod.spec["nodeName"].reject(Rule::forbidden_field, "is not allowed while there are schedulingGates");
  }
}

void check_ephemeral_containers(const Field& containers, const Pod& pod) {
  if (!containers.is_empty() && (pod.is_new_pod() || !pod.is_pod)) {
    containers.reject(Rule::forbidden_field, "can only be added to a running Pod, as kubectl debug does");
  }
}

void check_preemption_policy(const Field& policy, const Pod& /*pod*/) {
  check_one_of_if_set(policy, {"PreemptLowerPriority", "Never"});
}

constexpr MemberRule<Pod> kSpecRules[] = {
    {"containers", check_containers},
    {"volumes", check_volumes},
    {"serviceAccountName", check_object_name},
    {"securityContext", check_pod_security},
    {"restartPolicy", check_pod_restart_policy},
    {"initContainers", check_init_containers},
    {"nodeSelector", [](const Field& labels, const Pod&) { check_labels(labels); }},
    {"affinity", check_affinity},
    {"tolerations", check_pod_tolerations},
    {"topologySpreadConstraints", check_spread},
    {"priorityClassName", check_object_name},
    {"dnsPolicy", check_dns_policy},
    {"dnsConfig", check_dns_config},
    {"hostAliases", check_host_aliases},
    {"hostname", check_host_label},
    {"subdomain", check_host_label},
    {"hostNetwork", check_host_network},
    {"hostPID", check_host_namespace},
    {"hostIPC", check_host_namespace},
    {"shareProcessNamespace", check_shared_processes},
    {"serviceAccount", check_old_service_account},
    {"nodeName", check_object_name},
    {"runtimeClassName", [](const Field& name, const Pod&) { check_text_if_set(name, kDnsSubdomain); }},
    {"activeDeadlineSeconds", check_active_deadline},
    {"readinessGates", check_readiness_gates},
    {"schedulingGates", check_scheduling_gates},
    {"preemptionPolicy", check_preemption_policy},
    {"os", check_os},
    {"resources", check_pod_resources},
    {"resourceClaims", check_resource_claims},
    {"overhead", [](const Field& overhead, const Pod&) { check_overhead(overhead); }},
    {"ephemeralContainers", check_ephemeral_containers},
    {"hostnameOverride", check_hostname_override},
    {"workloadRef", check_workload_reference},
    {"schedulingGroup", check_scheduling_group},
    {"hostUsers",
     [](const Field& field, const Pod& pod) { is_kept(field, pod.owner, "UserNamespacesSupport"); }},
    {"evictionResponders",
     [](const Field& field, const Pod& pod) { is_kept(field, pod.owner, "EvictionRequestAPI"); }},
};

void check_spec(const Pod& pod) {
  require(pod.spec["containers"]);
  check_members(pod.spec, kSpecRules, pod);
  check_host_processes(pod);
}

void check_labels_and_annotations(const Pod& pod) {
  check_labels(pod.metadata["labels"]);
  check_annotations(pod.metadata["annotations"]);
  check_pod_annotations(pod);
}

}  // namespace

Pod::Pod(const Field& holder, const Subject& subject, bool is_real, Value stateful_claims)
    : owner(subject),
      metadata(holder["metadata"]),
      spec(holder["spec"]),
      is_pod(is_real),
      volumes(spec["volumes"].value()),
      claim_templates(stateful_claims, [](Value claim) { return claim["metadata"]["name"].text(); }),
      resource_claims(spec["resourceClaims"].value()) {}

void check_template(const Field& pod_template, const Subject& owner, Value claim_templates) {
  const Pod pod(pod_template, owner, false, claim_templates);
  check_labels_and_annotations(pod);
  check_spec(pod);
}

void check_template_metadata(const Field& pod_template, const Subject& owner) {
  check_labels_and_annotations(Pod(pod_template, owner, false));
}

void check_pod(const Subject& subject) {
  const Pod pod(subject.object, subject, true);
  check_pod_annotations(pod);
  check_spec(pod);
}

}  // namespace kfast::rules::pod
