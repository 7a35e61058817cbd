#include "validate/warnings/common.h"
#include "validate/warnings/kinds.h"

namespace kfast::rules::warnings {
namespace {

constexpr std::string_view kClassAnnotation = "volume.beta.kubernetes.io/storage-class";

struct OldPlugin {
  std::string_view key;
  int unusable_since;
  bool is_warned_of_in_volumes = true;  ///< In PersistentVolumes, as well as in pods.
};

constexpr OldPlugin kOldPlugins[] = {
    {"cephfs", 31},
    {"flocker", 25, false},
    {"gitRepo", 33, false},
    {"glusterfs", 26},
    {"photonPersistentDisk", 16},
    {"quobyte", 25, false},
    {"rbd", 31},
    {"scaleIO", 22},
    {"storageos", 25},
};

}  // namespace

void check_volume_plugin(const Field& source, std::string_view plugin, bool is_in_pod) {
  for (const OldPlugin& old : kOldPlugins) {
    if (old.key != plugin || !(is_in_pod || old.is_warned_of_in_volumes)) continue;
    warn(source, Rule::deprecated_field,
         fmt::format("is deprecated, and from Kubernetes 1.{} on nodes do not mount it", old.unusable_since),
         plugin == "gitRepo" ? "clone into an emptyDir from an init container" : "use a CSI driver");
  }
}

void check_claim_spec(const Field& spec) {
  check_whole_bytes(spec["resources"]["requests"]["storage"]);
  check_whole_bytes(spec["resources"]["limits"]["storage"]);
}

void check_claim(const Subject& claim) {
  check_annotation(claim.object["metadata"], kClassAnnotation, "spec.storageClassName");
  check_claim_spec(claim.object["spec"]);
}

void check_persistent_volume(const Subject& volume) {
  const Field metadata = volume.object["metadata"];
  check_annotation(metadata, kClassAnnotation, "spec.storageClassName");
  if (sends(volume, Since::mount_options_annotation))
    check_annotation(metadata, "volume.beta.kubernetes.io/mount-options", "spec.mountOptions");
  const Field spec = volume.object["spec"];
  const Field policy = spec["persistentVolumeReclaimPolicy"];
  if (policy.text() == "Recycle")
    warn(policy, Rule::deprecated_field, "Recycle is deprecated", "let a StorageClass provision new volumes");
  for (const Field term : spec["nodeAffinity"]["required"]["nodeSelectorTerms"].items())
    check_node_label_keys(term["matchExpressions"], volume);
  for (const auto [key, source] : spec.entries()) {
    if (source.value().is_map()) check_volume_plugin(source, key, false);
  }
}

void check_storage_class(const Subject& storage_class) {
  for (const Field term : storage_class.object["allowedTopologies"].items())
    check_node_label_keys(term["matchLabelExpressions"], storage_class);
}

void check_storage_capacity(const Subject& capacity) {
  const Field selector = capacity.object["nodeTopology"];
  check_node_labels(selector["matchLabels"], capacity);
  check_node_label_keys(selector["matchExpressions"], capacity);
}

}  // namespace kfast::rules::warnings
