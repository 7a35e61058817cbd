#include "kustomize/kinds.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "kustomize/table.h"

namespace kfast::kustomize {
namespace {

// Kinds by API version. `$cluster` marks those without a namespace.
constexpr std::string_view kKinds = R"(
parts:
- &meta {finalizers: {$keys: []}, ownerReferences: {$keys: [uid]}}
- &named {$keys: [name]}
- &typed {$keys: [type]}
- &object {metadata: *meta}
- &global {metadata: *meta, $cluster: true}
- &status {conditions: *typed}
- &ephemeral {$keys: [name], env: *named, volumeMounts: {$keys: [mountPath]}, volumeDevices: {$keys: [devicePath]}}
- &containers {<<: *ephemeral, ports: {$keys: [containerPort, protocol]}}
- &pod
  containers: *containers
  initContainers: *containers
  ephemeralContainers: *ephemeral
  hostAliases: {$keys: [ip]}
  imagePullSecrets: *named
  topologySpreadConstraints: {$keys: [topologyKey, whenUnsatisfiable]}
  volumes: {$keys: [name], ephemeral: {volumeClaimTemplate: *object}}
- &template {metadata: *meta, spec: *pod}
- &workload {metadata: *meta, spec: {template: *template}, status: *status}
- &cron {metadata: *meta, spec: {jobTemplate: {metadata: *meta, spec: {template: *template}}}}
- &conditioned {metadata: *meta, status: *status}
v1:
  Binding: *object
  ComponentStatus: {<<: *global, conditions: *typed}
  ConfigMap: *object
  Endpoints: *object
  Event: *object
  LimitRange: *object
  Namespace: {<<: *global, status: *status}
  Node: {<<: *global, spec: {podCIDRs: {$keys: []}}, status: {conditions: *typed, addresses: *typed}}
  PersistentVolume: *global
  PersistentVolumeClaim: *conditioned
  Pod: {<<: *template, status: {conditions: *typed, podIPs: {$keys: [ip]}}}
  PodTemplate: {metadata: *meta, template: *template}
  ReplicationController: *workload
  ResourceQuota: *object
  Secret: *object
  Service: {<<: *conditioned, spec: {ports: {$keys: [port, protocol]}}}
  ServiceAccount: {metadata: *meta, secrets: *named}
admissionregistration.k8s.io/v1: &admission
  MutatingWebhookConfiguration: &webhooks {<<: *global, webhooks: *named}
  ValidatingWebhookConfiguration: *webhooks
admissionregistration.k8s.io/v1beta1: *admission
apiextensions.k8s.io/v1: &extensions {CustomResourceDefinition: *global}
apiextensions.k8s.io/v1beta1: *extensions
apiregistration.k8s.io/v1: &registration {APIService: {<<: *global, status: *status}}
apiregistration.k8s.io/v1beta1: *registration
apps/v1:
  {ControllerRevision: *object, DaemonSet: *workload, Deployment: *workload, ReplicaSet: *workload,
   StatefulSet: *workload}
autoscaling/v1: &scaling {HorizontalPodAutoscaler: *object}
autoscaling/v2beta1: *scaling
autoscaling/v2beta2: *scaling
batch/v1: {CronJob: *cron, Job: *workload}
batch/v1beta1: {CronJob: *cron}
certificates.k8s.io/v1: &certificates {CertificateSigningRequest: *global}
certificates.k8s.io/v1beta1: *certificates
coordination.k8s.io/v1: &coordination {Lease: *object}
coordination.k8s.io/v1beta1: *coordination
discovery.k8s.io/v1: &discovery {EndpointSlice: *object}
discovery.k8s.io/v1beta1: *discovery
events.k8s.io/v1: &events {Event: *object}
events.k8s.io/v1beta1: *events
extensions/v1beta1: {Ingress: *object}
flowcontrol.apiserver.k8s.io/v1beta1: {FlowSchema: *global, PriorityLevelConfiguration: *global}
networking.k8s.io/v1: {Ingress: *object, IngressClass: *global, NetworkPolicy: *object}
networking.k8s.io/v1beta1: {Ingress: *object, IngressClass: *global}
node.k8s.io/v1: &node {RuntimeClass: *global}
node.k8s.io/v1beta1: *node
policy/v1: {PodDisruptionBudget: *conditioned}
policy/v1beta1: {PodDisruptionBudget: *conditioned, PodSecurityPolicy: *global}
rbac.authorization.k8s.io/v1: &rbac
  {ClusterRole: *global, ClusterRoleBinding: *global, Role: *object, RoleBinding: *object}
rbac.authorization.k8s.io/v1beta1: *rbac
scheduling.k8s.io/v1: &scheduling {PriorityClass: *global}
scheduling.k8s.io/v1beta1: *scheduling
storage.k8s.io/v1: &storage
  {CSIDriver: *global, CSINode: {<<: *global, spec: {drivers: *named}}, StorageClass: *global,
   VolumeAttachment: *global}
storage.k8s.io/v1beta1: {<<: *storage, CSIStorageCapacity: *object}
)";

}  // namespace

Gvk Gvk::of(std::string_view api_version, std::string_view kind) {
  if (!contains(api_version, "/")) return {{}, api_version, kind};
  const auto [group, version] = cut(api_version, '/');
  return {group, version, kind};
}

std::string Gvk::sort_text() const {
  return fmt::format("{}_{}_{}", group.empty() ? "~G" : group, version.empty() ? "~V" : version,
                     kind.empty() ? "~K" : kind);
}

Value merge_rules(std::string_view api_version, std::string_view kind) {
  static const Table kTable(kKinds);
  return kTable.root()[api_version][kind];
}

bool is_cluster_scoped(std::string_view api_version, std::string_view kind) {
  return merge_rules(api_version, kind)["$cluster"].is_true();
}

int default_rank(std::string_view kind) {
  static const std::vector<std::string_view> kFirst = split(
      "Namespace ResourceQuota StorageClass CustomResourceDefinition ServiceAccount PodSecurityPolicy Role "
      "ClusterRole RoleBinding ClusterRoleBinding ConfigMap Secret Endpoints Service LimitRange "
      "PriorityClass "
      "PersistentVolume PersistentVolumeClaim Deployment StatefulSet CronJob PodDisruptionBudget",
      ' ');
  if (kind == "MutatingWebhookConfiguration") return 1;
  if (kind == "ValidatingWebhookConfiguration") return 2;
  return static_cast<int>(std::ranges::find(kFirst, kind) - kFirst.end());
}

}  // namespace kfast::kustomize
