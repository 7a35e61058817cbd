#include "base/text.h"
#include "validate/comparisons.h"
#include "validate/pod/parts.h"
#include "validate/volume/common.h"

namespace kfast::rules::pod {
namespace {

void check_volume_exists(const Field& name, const Pod& pod) {
  if (!require(name) || pod.volumes.has(name.text()) || pod.claim_templates.has(name.text())) return;
  reject_unknown_name(name, pod.spec["volumes"].value(), "volumes");
}

void check_sub_path(const Field& path, const Container& /*container*/) {
  check_text(path, volume::kDescendingPath);
}

void check_propagation(const Field& mode, const Container& container) {
  check_one_of_if_set(mode, {"None", "HostToContainer", "Bidirectional"});
  if (mode.text() == "Bidirectional" && !container.field["securityContext"]["privileged"].is_true()) {
    mode.reject("can be Bidirectional only in a privileged container");
  }
}

void check_bind_options(const Field& options, const Container& container) {
  if (options.is_empty() || !container.pod.keeps(options, "VolumeBindMountOptions")) return;
  for (const Field option : options.items())
    check_one_of(option, option.text(), {"noexec", "nodev", "nosuid"});
  check_unique(options);
}

constexpr MemberRule<Container> kMountRules[] = {
    {"subPath", check_sub_path},
    {"subPathExpr", check_sub_path},
    {"mountPropagation", check_propagation},
    {"bindMountOptions", check_bind_options},
};

void check_recursive_read_only(const Field& mount, const Pod& pod) {
  const Field mode = mount["recursiveReadOnly"];
  if (!pod.keeps(mode, "RecursiveReadOnlyMounts") || mode.text() == "Disabled") return;
  if (!check_one_of_if_set(mode, {"Disabled", "IfPossible", "Enabled"})) return;
  if (!mount["readOnly"].is_true()) mode.reject("needs readOnly: true");
  if (mount["mountPropagation"].text_or("None") != "None") mode.reject("needs mountPropagation to be None");
}

void check_image_mount(const Field& mount, const Pod& pod) {
  const auto forbid_unless_empty = [](const Field& field) {
    if (!field.is_empty()) forbid(field, "with an image volume");
  };
  if (pod.claim_templates.has(mount["name"].text())) return;
  if (pod.has("VolumeBindMountOptions")) forbid_unless_empty(mount["bindMountOptions"]);
  if (pod.has(Feature::image_sub_paths)) return;
  forbid_unless_empty(mount["subPath"]);
  forbid_unless_empty(mount["subPathExpr"]);
}

}  // namespace

void check_mounts(const Field& mounts, const Container& container) {
  const Pod& pod = container.pod;
  bool drops_some = false;
  for (const Field mount : mounts.items()) {
    const Value volume = pod.volumes.find(mount["name"].text());
    if (!volume.exists()) check_volume_exists(mount["name"], pod);
    // The mounts of a dropped volume go with it.
    if (volume["image"].is_set() && !pod.has("ImageVolume")) {
      drops_some = true;
      continue;
    }
    if (volume["image"].is_set()) check_image_mount(mount, pod);
    require(mount["mountPath"]);
    check_members(mount, kMountRules, container);
    if (!mount["subPath"].is_empty() && !mount["subPathExpr"].is_empty()) {
      mount["subPathExpr"].reject(Rule::forbidden_field, "is not allowed together with subPath");
    }
    check_recursive_read_only(mount, pod);
  }
  if (!drops_some) check_unique(mounts, "mountPath");
}

void check_devices(const Field& devices, const Container& container) {
  const Pod& pod = container.pod;
  const ItemIndex mounted_volumes(container.field["volumeMounts"].value());
  const ItemIndex mount_paths(container.field["volumeMounts"].value(),
                              [](Value mount) { return mount["mountPath"].text(); });
  for (const Field device : devices.items()) {
    const Field name = device["name"];
    const Field path = device["devicePath"];
    check_volume_exists(name, pod);
    const Value volume = pod.claim_templates.has(name.text()) ? Value() : pod.volumes.find(name.text());
    if (volume.exists() && !volume["persistentVolumeClaim"].is_set() && !volume["ephemeral"].is_set()) {
      name.reject("must name a persistentVolumeClaim or an ephemeral volume");
    }
    if (mounted_volumes.has(name.text())) name.reject(Rule::duplicate_item, "is also in volumeMounts");
    if (require_text(path, volume::kNoParentStep) && mount_paths.has(path.text())) {
      path.reject(Rule::duplicate_item, "is also in volumeMounts");
    }
  }
  check_unique(devices, "name");
  check_unique(devices, "devicePath");
  if (!devices.is_empty() && pod.has(Feature::no_devices_in_user_namespaces) && pod.has_own_users()) {
    devices.reject(Rule::forbidden_field, "is not allowed when hostUsers is false");
  }
}

}  // namespace kfast::rules::pod
