#include <initializer_list>

#include "base/text.h"
#include "kustomize/field_specs.h"

// The fields that kustomize 5.7.1 edits unless it is told more. Its gaps are kept: to rewrite a field that it
// leaves alone would be a different result.
namespace kfast::kustomize {
namespace {

using Words = std::initializer_list<std::string_view>;

constexpr std::string_view kRbac = "rbac.authorization.k8s.io";
constexpr std::string_view kAdmission = "admissionregistration.k8s.io";

constexpr Gvk any_version(std::string_view kind, std::string_view group = {}) { return {group, {}, kind}; }
constexpr Gvk in_v1(std::string_view kind) { return {{}, "v1", kind}; }

void add_paths(FieldSpecs& specs, const Gvk& gvk, std::string_view prefix, Words paths,
               bool creates = false) {
  for (const std::string_view path : paths)
    specs.emplace_back(gvk, fmt::format("{}{}", prefix, path), creates);
}

std::string_view pod_spec_of(std::string_view kind) {
  if (kind == "Pod") return "spec/";
  if (kind == "PodTemplate") return "template/spec/";
  return kind == "CronJob" ? "spec/jobTemplate/spec/template/spec/" : "spec/template/spec/";
}

void add_container_paths(FieldSpecs& specs, const Gvk& gvk, Words paths) {
  for (const std::string_view list : {"containers/", "initContainers/"})
    add_paths(specs, gvk, fmt::format("{}{}", pod_spec_of(gvk.kind), list), paths);
}

// `field` is labels or annotations.
FieldSpecs metadata_specs(std::string_view field, const Gvk& stateful_set) {
  FieldSpecs specs;
  add_paths(specs, {}, "metadata/", {field}, true);
  for (const Gvk& gvk : {in_v1("ReplicationController"), any_version("Deployment"), any_version("ReplicaSet"),
                         any_version("DaemonSet"), stateful_set, any_version("Job", "batch")}) {
    add_paths(specs, gvk, "spec/template/metadata/", {field}, true);
  }
  for (const std::string_view prefix :
       {"spec/jobTemplate/metadata/", "spec/jobTemplate/spec/template/metadata/"})
    add_paths(specs, any_version("CronJob", "batch"), prefix, {field}, true);
  return specs;
}

FieldSpecs selector_specs() {
  FieldSpecs specs = {{in_v1("Service"), "spec/selector", true},
                      {in_v1("ReplicationController"), "spec/selector", true}};
  for (const Gvk& gvk : {any_version("Deployment"), any_version("ReplicaSet"), any_version("DaemonSet"),
                         any_version("StatefulSet", "apps")}) {
    specs.emplace_back(gvk, "spec/selector/matchLabels", true);
  }
  for (const std::string_view kind : {"Deployment", "StatefulSet"}) {
    const Gvk gvk = any_version(kind, "apps");
    for (const std::string_view affinity : {"podAffinity", "podAntiAffinity"}) {
      add_paths(specs, gvk, fmt::format("spec/template/spec/affinity/{}/", affinity),
                {"preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm/labelSelector/matchLabels",
                 "requiredDuringSchedulingIgnoredDuringExecution/labelSelector/matchLabels"});
    }
    specs.emplace_back(gvk, "spec/template/spec/topologySpreadConstraints/labelSelector/matchLabels");
  }
  specs.emplace_back(any_version("Job", "batch"), "spec/selector/matchLabels");
  specs.emplace_back(any_version("CronJob", "batch"), "spec/jobTemplate/spec/selector/matchLabels");
  specs.emplace_back(any_version("PodDisruptionBudget", "policy"), "spec/selector/matchLabels");
  add_paths(specs, any_version("NetworkPolicy", "networking.k8s.io"), "spec/",
            {"podSelector/matchLabels", "ingress/from/podSelector/matchLabels",
             "egress/to/podSelector/matchLabels"});
  return specs;
}

FieldSpecs var_specs() {
  FieldSpecs specs;
  for (const std::string_view kind :
       {"CronJob", "DaemonSet", "Deployment", "Job", "Pod", "ReplicaSet", "StatefulSet"}) {
    add_container_paths(specs, any_version(kind), {"args", "command", "env/value", "volumeMounts/mountPath"});
    const std::string_view prefix = kind == "CronJob" ? "spec/jobTemplate/spec/template/" : pod_spec_of(kind);
    if (kind != "StatefulSet") add_paths(specs, any_version(kind), prefix, {"volumes/nfs/server"});
  }
  specs.emplace_back(any_version("Deployment"), "spec/template/metadata/annotations");
  specs.emplace_back(any_version("StatefulSet"), "spec/volumeClaimTemplates/spec/nfs/server");
  specs.emplace_back(any_version("PersistentVolume"), "spec/nfs/server");
  add_paths(specs, any_version("Ingress"), "spec/", {"rules/host", "tls/hosts", "tls/secretName"});
  add_paths(specs, any_version("Service"), "spec/ports/", {"port", "targetPort"});
  add_paths(specs, {}, "metadata/", {"labels", "annotations"});
  return specs;
}

// To a ConfigMap or a Secret.
FieldSpecs data_references(Words in_pod, Words in_container) {
  FieldSpecs specs = {{any_version("Role"), "rules/resourceNames"},
                      {any_version("ClusterRole"), "rules/resourceNames"}};
  for (const std::string_view kind :
       {"Pod", "PodTemplate", "Deployment", "ReplicaSet", "DaemonSet", "StatefulSet", "Job", "CronJob"}) {
    const Gvk gvk = kind == "Pod" ? in_v1(kind) : any_version(kind);
    add_paths(specs, gvk, pod_spec_of(kind), in_pod);
    add_container_paths(specs, gvk, in_container);
  }
  return specs;
}

FieldSpecs config_map_references() {
  FieldSpecs specs = data_references({"volumes/configMap/name", "volumes/projected/sources/configMap/name"},
                                     {"env/valueFrom/configMapKeyRef/name", "envFrom/configMapRef/name"});
  specs.emplace_back(any_version("Node"), "spec/configSource/configMap");
  specs.emplace_back(any_version("Ingress"),
                     R"(metadata/annotations/nginx.ingress.kubernetes.io\/fastcgi-params-configmap)");
  return specs;
}

FieldSpecs secret_references() {
  FieldSpecs specs = data_references(
      {"volumes/secret/secretName", "volumes/projected/sources/secret/name", "imagePullSecrets/name"},
      {"env/valueFrom/secretKeyRef/name", "envFrom/secretRef/name"});
  // Twice, as kustomize looks at it.
  add_paths(specs, any_version("Ingress"), "spec/tls/", {"secretName", "secretName"});
  add_paths(specs, any_version("Ingress"), "metadata/annotations/",
            {R"(ingress.kubernetes.io\/auth-secret)", R"(nginx.ingress.kubernetes.io\/auth-secret)",
             R"(nginx.ingress.kubernetes.io\/auth-tls-secret)"});
  add_paths(specs, any_version("StorageClass"), "parameters/",
            {"secretName", "adminSecretName", "userSecretName", "secretRef"});
  specs.emplace_back(any_version("ServiceAccount"), "imagePullSecrets/name");
  specs.emplace_back(any_version("PersistentVolume"), "spec/azureFile/secretName");
  specs.emplace_back(Gvk{"serving.knative.dev", "v1", "Service"},
                     "spec/template/spec/containers/env/valueFrom/secretKeyRef/name");
  return specs;
}

FieldSpecs service_references() {
  FieldSpecs specs = {{any_version("StatefulSet", "apps"), "spec/serviceName"},
                      {any_version("APIService", "apiregistration.k8s.io"), "spec/service/name"}};
  add_paths(specs, any_version("Ingress"), "spec/",
            {"rules/http/paths/backend/serviceName", "rules/http/paths/backend/service/name",
             "backend/serviceName", "defaultBackend/service/name"});
  for (const std::string_view kind : {"ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"})
    specs.emplace_back(any_version(kind, kAdmission), "webhooks/clientConfig/service");
  return specs;
}

FieldSpecs pod_references(std::string_view path, FieldSpecs specs = {}) {
  for (const std::string_view kind :
       {"Pod", "StatefulSet", "Deployment", "ReplicationController", "CronJob", "Job", "DaemonSet"}) {
    add_paths(specs, any_version(kind), pod_spec_of(kind), {path});
  }
  return specs;
}

std::vector<NameReference> default_name_references() {
  const Gvk binding = any_version("RoleBinding", kRbac);
  const Gvk cluster_binding = any_version("ClusterRoleBinding", kRbac);
  return {
      {in_v1("ConfigMap"), config_map_references()},
      {in_v1("Secret"), secret_references()},
      {in_v1("Service"), service_references()},
      {any_version("Role", kRbac), {{binding, "roleRef/name"}}},
      {any_version("ClusterRole", kRbac), {{binding, "roleRef/name"}, {cluster_binding, "roleRef/name"}}},
      {in_v1("ServiceAccount"),
       pod_references("serviceAccountName", {{binding, "subjects"}, {cluster_binding, "subjects"}})},
      {in_v1("PersistentVolumeClaim"), pod_references("volumes/persistentVolumeClaim/claimName")},
      {in_v1("PersistentVolume"),
       {{any_version("PersistentVolumeClaim"), "spec/volumeName"},
        {any_version("ClusterRole"), "rules/resourceNames"}}},
      {{"storage.k8s.io", "v1", "StorageClass"},
       {{any_version("PersistentVolume"), "spec/storageClassName"},
        {any_version("PersistentVolumeClaim"), "spec/storageClassName"},
        {any_version("StatefulSet"), "spec/volumeClaimTemplates/spec/storageClassName"}}},
      {{"scheduling.k8s.io", "v1", "PriorityClass"}, pod_references("priorityClassName")},
      {any_version("ValidatingAdmissionPolicy", kAdmission),
       {{any_version("ValidatingAdmissionPolicyBinding", kAdmission), "spec/policyName"}}},
  };
}

Configuration make_default_configuration() {
  Configuration all;
  all.name_prefix = all.name_suffix = {{Gvk(), "metadata/name"}};
  all.namespaces = {{any_version("Namespace"), "metadata/name", true},
                    {any_version("APIService", "apiregistration.k8s.io"), "spec/service/namespace", true},
                    {any_version("CustomResourceDefinition", "apiextensions.k8s.io"),
                     "spec/conversion/webhook/clientConfig/service/namespace"}};
  all.template_labels = metadata_specs("labels", any_version("StatefulSet", "apps"));
  all.template_labels.emplace_back(any_version("StatefulSet", "apps"),
                                   "spec/volumeClaimTemplates[]/metadata/labels", true);
  all.common_labels = selector_specs();
  all.common_labels.insert(all.common_labels.end(), all.template_labels.begin(), all.template_labels.end());
  all.common_annotations = metadata_specs("annotations", any_version("StatefulSet"));
  all.vars = var_specs();
  for (const std::string_view prefix : {"spec/", "spec/template/spec/"})
    add_paths(all.images, {}, prefix,
              {"containers[]/image", "initContainers[]/image", "volumes[]/image/reference"}, true);
  all.name_references = default_name_references();
  for (const std::string_view kind : {"Deployment", "ReplicationController", "ReplicaSet", "StatefulSet"}) {
    all.replicas.emplace_back(any_version(kind), "spec/replicas", true);
    all.name_references.push_back(
        {any_version(kind), {{any_version("HorizontalPodAutoscaler"), "spec/scaleTargetRef/name"}}});
  }
  sort_by_kind(all);
  return all;
}

}  // namespace

const SharedConfiguration& default_configuration() {
  static const SharedConfiguration kDefaults =
      std::make_shared<const Configuration>(make_default_configuration());
  return kDefaults;
}

}  // namespace kfast::kustomize
