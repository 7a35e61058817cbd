#include "defaults/type_defaults.h"

#include "defaults/type_index.h"

namespace kfast::defaults {
namespace {

struct TypeDefaults {
  std::string_view type;
  void (*add)(Draft&);
};

void default_file_mode(Draft& source) { source.fill_integer("defaultMode", 0644); }
void default_iscsi(Draft& source) { source.fill("iscsiInterface", "default"); }
void default_rule_scope(Draft& rule) { rule.fill("scope", "*"); }
void default_failure_policy(Draft& spec) { spec.fill("failurePolicy", "Fail"); }

constexpr TypeDefaults kTypeDefaults[] = {
    {"Pod", default_pod},
    {"PodTemplateSpec", default_pod_template},
    {"PodSpec", default_pod_spec},
    {"PodStatus", default_pod_status},
    {"Container", default_container},
    {"EphemeralContainer", default_container},
    {"Probe", default_probe},
    {"HTTPGetAction", default_http_get},
    {"ObjectFieldSelector", [](Draft& selector) { selector.fill("apiVersion", "v1"); }},

    {"Volume", default_volume},
    {"ConfigMapVolumeSource", default_file_mode},
    {"DownwardAPIVolumeSource", default_file_mode},
    {"ProjectedVolumeSource", default_file_mode},
    {"SecretVolumeSource", default_file_mode},
    {"ServiceAccountTokenProjection", [](Draft& token) { token.fill_integer("expirationSeconds", 3600); }},
    {"HostPathVolumeSource", [](Draft& source) { source.fill("type", ""); }},
    {"ImageVolumeSource", default_image_volume},
    {"AzureDiskVolumeSource", default_azure_disk},
    {"ISCSIVolumeSource", default_iscsi},
    {"ISCSIPersistentVolumeSource", default_iscsi},
    {"RBDVolumeSource", default_rbd},
    {"RBDPersistentVolumeSource", default_rbd},
    {"ScaleIOVolumeSource", default_scale_io},
    {"ScaleIOPersistentVolumeSource", default_scale_io},

    {"DeploymentSpec", default_deployment_spec},
    {"DaemonSetSpec", default_daemon_set_spec},
    {"StatefulSetSpec", default_stateful_set_spec},
    {"ReplicaSetSpec", [](Draft& spec) { spec.fill_integer("replicas", 1); }},
    {"ReplicationController", default_replication_controller},
    {"Job", default_job},
    {"PodFailurePolicyOnPodConditionsPattern", default_pod_condition_pattern},
    {"CronJobSpec", default_cron_job_spec},
    {"HorizontalPodAutoscaler", default_autoscaler},
    {"HorizontalPodAutoscalerBehavior", default_autoscaler_behavior},

    {"Service", default_service},
    {"ServicePort", default_service_port},
    {"EndpointPort", default_endpoint_port},
    {"NetworkPolicySpec", default_network_policy_spec},
    {"NetworkPolicyPort", [](Draft& port) { port.fill("protocol", "TCP"); }},
    {"IngressClassParametersReference", [](Draft& reference) { reference.fill("scope", "Cluster"); }},

    {"Namespace", default_namespace},
    {"NamespaceStatus", [](Draft& status) { status.fill("phase", "Active"); }},
    {"NodeSpec", default_node_spec},
    {"NodeStatus", [](Draft& status) { status.fill("allocatable", status["capacity"]); }},
    {"Secret", default_secret},
    {"LimitRangeItem", default_limit_range_item},
    {"RoleRef", default_role_ref},
    {"Subject", default_subject},
    {"PriorityClass", [](Draft& object) { object.fill("preemptionPolicy", "PreemptLowerPriority"); }},
    {"CustomResourceDefinition", default_crd},

    {"ValidatingWebhook", default_validating_webhook},
    {"MutatingWebhook", default_mutating_webhook},
    {"ServiceReference", [](Draft& service) { service.fill_integer("port", 443); }},
    {"RuleWithOperations", default_rule_scope},
    {"NamedRuleWithOperations", default_rule_scope},
    {"MatchResources", default_match_resources},
    {"ValidatingAdmissionPolicySpec", default_failure_policy},
    {"MutatingAdmissionPolicySpec", default_failure_policy},

    {"PersistentVolume", default_persistent_volume},
    {"PersistentVolumeClaimSpec", [](Draft& spec) { spec.fill("volumeMode", "Filesystem"); }},
    {"PersistentVolumeClaimStatus", [](Draft& status) { status.fill("phase", "Pending"); }},
    {"StorageClass", default_storage_class},
    {"CSIDriverSpec", default_csi_driver_spec},

    {"FlowSchemaSpec", default_flow_schema_spec},
    {"ExemptPriorityLevelConfiguration", default_exempt_level},
    {"LimitedPriorityLevelConfiguration", default_limited_level},
    {"QueuingConfiguration", default_queuing},

    {"ExactDeviceRequest", default_device_request},
    {"DeviceSubRequest", default_device_request},
};
constexpr TypeIndex kDefaultsByType(kTypeDefaults);

}  // namespace

void add_type_defaults(std::string_view type, Draft& draft) {
  for (const TypeDefaults& row : kDefaultsByType[type]) row.add(draft);
}

void align_first_item(Draft& draft, std::string_view single, std::string_view list, std::string_view key) {
  const std::span<const Value> items = draft[list].items();
  const Value first = items.empty() ? Value() : key.empty() ? items[0] : items[0][key];
  const Value own = draft[single];
  if (!own.exists()) {
    if (!first.text().empty()) draft.set(single, first);
  } else if (own != first) {
    draft.set(list, draft.list_of({key.empty() ? own : draft.map_of({{key, own}})}));
  }
}

}  // namespace kfast::defaults
