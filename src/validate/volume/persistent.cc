#include "base/pieces.h"
#include "base/text.h"
#include "validate/changes.h"
#include "validate/comparisons.h"
#include "validate/features.h"
#include "validate/node_selector.h"
#include "validate/volume/common.h"
#include "validate/volume/kinds.h"

namespace kfast::rules::volume {
namespace {

bool is_root_path(std::string_view path) {
  for (const std::string_view step : Pieces(path, '/')) {
    if (!step.empty() && step != ".") return false;
  }
  return path.starts_with('/');
}

// The server overlooks a flexVolume beside the sources that it comes to first.
bool may_have_flex_volume_beside(std::string_view key) {
  return !is_one_of(key, {"azureDisk", "azureFile", "csi", "local", "photonPersistentDisk", "portworxVolume",
                          "scaleIO", "storageos", "vsphereVolume"});
}

void check_only_source(const Field& spec, std::string_view volume_name) {
  std::string_view chosen;
  for (const auto [key, source] : spec.entries()) {
    if (!source.is_set() || !is_storage_source(key)) continue;
    if (key != "flexVolume") {
      if (!chosen.empty())
        return source.reject(Rule::forbidden_field, "is not allowed together with {}", chosen);
      if (!may_have_flex_volume_beside(key) && spec["flexVolume"].is_set())
        return source.reject(Rule::forbidden_field, "is not allowed together with flexVolume");
      chosen = key;
    }
    check_storage_source(key, source, {.is_persistent = true, .volume_name = volume_name});
  }
  if (chosen.empty() && !spec["flexVolume"].is_set()) spec.reject("needs a source such as csi, nfs or local");
}

void check_capacity(const Field& capacity) {
  check_storage_size(capacity["storage"]);
  for (const auto [name, size] : capacity.entries()) {
    if (name != "storage") size.reject(Rule::forbidden_field, "is not allowed: a volume has only storage");
  }
}

bool is_successor_label(std::string_view now, std::string_view before) {
  constexpr std::pair<std::string_view, std::string_view> kSuccessors[] = {
      {"failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"},
      {"failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"},
      {"beta.kubernetes.io/os", "kubernetes.io/os"},
      {"beta.kubernetes.io/arch", "kubernetes.io/arch"},
      {"beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type"},
  };
  return std::ranges::count(kSuccessors, std::pair(before, now)) != 0;
}

// The server lets the old beta labels give way to their successors.
bool is_same_node_test(Value now, Value before) {
  return (now["key"].text() == before["key"].text() ||
          is_successor_label(now["key"].text(), before["key"].text())) &&
         now["operator"].text() == before["operator"].text() &&
         is_equivalent(now["values"], before["values"]);
}

bool is_same_node_term(Value now, Value before) {
  return std::ranges::equal(now["matchExpressions"].items(), before["matchExpressions"].items(),
                            is_same_node_test) &&
         std::ranges::equal(now["matchFields"].items(), before["matchFields"].items(), is_same_node_test);
}

void check_affinity_unchanged(const Versions& affinity) {
  const Versions terms = affinity["required"]["nodeSelectorTerms"];
  if (affinity.before.is_set() &&
      !std::ranges::equal(terms.now.value().items(), terms.before.items(), is_same_node_term)) {
    reject_change(affinity.now);
  }
}

void check_source_update(const Versions& spec, const Changes& changes) {
  for (const Member& member : spec.before.members()) {
    if (!is_storage_source(member.name())) continue;
    const bool may_gain_secret = !member.value["controllerExpandSecretRef"].is_set();
    changes.check_members(spec[member.name()], {may_gain_secret ? "controllerExpandSecretRef" : ""});
  }
  for (const auto [key, source] : spec.now.entries()) {
    if (source.is_set() && is_storage_source(key) && !spec.before[key].is_set()) reject_change(source);
  }
}

}  // namespace

void check_persistent_volume(const Subject& volume) {
  const Field spec = volume.object["spec"];
  check_only_source(spec, volume.object["metadata"]["name"].text());
  check_capacity(spec["capacity"]);
  check_access_modes(spec["accessModes"]);
  check_volume_mode(spec["volumeMode"]);
  check_text(spec["storageClassName"], kDnsSubdomain);

  const Field reclaim = spec["persistentVolumeReclaimPolicy"];
  check_one_of(reclaim, {"Retain", "Delete", "Recycle"});
  if (reclaim.text() == "Recycle" && is_root_path(spec["hostPath"]["path"].text())) {
    reclaim.reject("may not be Recycle for a host's root directory");
  }

  const Field affinity = spec["nodeAffinity"];
  if (spec["local"].is_set() && !affinity.is_set())
    affinity.reject(Rule::required_field, "is required for a local volume");
  if (affinity.is_set() && require(affinity["required"])) check_node_selector(affinity["required"], volume);

  if (is_kept(spec["volumeAttributesClassName"], volume, "VolumeAttributesClass")) {
    check_text_if_set(spec["volumeAttributesClassName"], kDnsSubdomain);
    if (!spec["csi"].is_set()) forbid(spec["volumeAttributesClassName"], "without csi");
  }
}

void check_persistent_volume_update(const Subject& volume) {
  const Field spec = volume.object["spec"];
  const Value old = volume.old["spec"];
  check_source_update(versions_of(volume)["spec"], Changes(volume));
  check_unchanged(spec["volumeMode"], old["volumeMode"], "Filesystem");
  if (!has(volume, "MutablePVNodeAffinity"))
    check_affinity_unchanged(versions_of(volume)["spec"]["nodeAffinity"]);
  if (old["volumeAttributesClassName"].is_set()) require(spec["volumeAttributesClassName"]);
}

}  // namespace kfast::rules::volume
