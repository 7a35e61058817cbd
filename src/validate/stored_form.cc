#include "validate/stored_form.h"

#include <algorithm>

#include "base/text.h"
#include "defaults/image.h"

namespace kfast::rules {
namespace {

struct FieldDefault {
  std::string_view parent;  // Any, if empty.
  std::string_view key;
  std::string_view text;
  std::int64_t number = 0;
};

constexpr FieldDefault kFieldDefaults[] = {
    {"", "defaultMode", "", 0644},
    {"", "expirationSeconds", "", 3600},
    {"", "failureThreshold", "", 3},
    {"", "periodSeconds", "", 10},
    {"", "successThreshold", "", 1},
    {"", "terminationMessagePath", "/dev/termination-log"},
    {"", "terminationMessagePolicy", "File"},
    {"", "timeoutSeconds", "", 1},
    {"azureDisk", "cachingMode", "ReadWrite"},
    {"azureDisk", "fsType", "ext4"},
    {"azureDisk", "kind", "Shared"},
    {"fieldRef", "apiVersion", "v1"},
    {"httpGet", "path", "/"},
    {"httpGet", "scheme", "HTTP"},
    {"iscsi", "iscsiInterface", "default"},
    {"onPodConditions", "status", "True"},
    {"ports", "protocol", "TCP"},
    {"rbd", "keyring", "/etc/ceph/keyring"},
    {"rbd", "pool", "rbd"},
    {"rbd", "user", "admin"},
    {"scaleIO", "fsType", "xfs"},
    {"scaleIO", "storageMode", "ThinProvisioned"},
    {"spec", "dnsPolicy", "ClusterFirst"},
    {"spec", "restartPolicy", "Always"},
    {"spec", "schedulerName", "default-scheduler"},
    {"spec", "terminationGracePeriodSeconds", "", 30},
    {"spec", "volumeMode", "Filesystem"},
    {"status", "phase", "Pending"},
};

// Those that may not be empty or zero at all are left out.
bool keeps_zero(std::string_view parent, std::string_view key) {
  if (key == "optional") return parent != "fileKeyRef";
  if (key == "fsType") return is_one_of(parent, {"azureDisk", "local"});
  if (key == "value") return parent == kDnsOption;
  if (key == "lun") return parent == "fc";
  if (key == "namespace") return parent == "dataSourceRef";
  return is_one_of(key, {"allowPrivilegeEscalation",
                         "apiGroup",
                         "automountServiceAccountToken",
                         "blockOwnerDeletion",
                         "controller",
                         "defaultMode",
                         "deletionGracePeriodSeconds",
                         "enableServiceLinks",
                         "fsGroup",
                         "hostProcess",
                         "hostUsers",
                         "localhostProfile",
                         "maxExpirationSeconds",
                         "mode",
                         "priority",
                         "privileged",
                         "readOnlyRootFilesystem",
                         "runAsGroup",
                         "runAsNonRoot",
                         "runAsUser",
                         "setHostnameAsFQDN",
                         "shareProcessNamespace",
                         "sizeLimit",
                         "storageClassName",
                         "succeededCount",
                         "succeededIndexes",
                         "terminationGracePeriodSeconds",
                         "tolerationSeconds",
                         "volumeAttributesClassName"});
}

bool keeps_empty_map(std::string_view parent, std::string_view key) {
  if (key == "securityContext") return parent != "spec";
  return !has_free_keys(key) &&
         !is_one_of(key, {"metadata", "podAffinityTerm", "preference", "resources", "spec", "status"});
}

Value pull_policy_for(std::string_view image) {
  return Value::of_string(defaults::is_latest_image(image) ? "Always" : "IfNotPresent");
}

}  // namespace

bool has_amounts(std::string_view key) {
  return is_one_of(key, {"limits", "requests", "overhead", "capacity", "allocatedResources"});
}

bool has_free_keys(std::string_view key) {
  return has_amounts(key) ||
         is_one_of(key, {"labels", "annotations", "matchLabels", "nodeSelector", "options",
                         "volumeAttributes", "userAnnotations", "allocatedResourceStatuses"});
}

bool differs_from_unset(std::string_view parent, Value holder, std::string_view key) {
  const Value value = holder[key];
  if (value.is_map()) return keeps_empty_map(parent, key);
  if (value.is_list()) return value.size() != 0;
  // Only in a pod: a PersistentVolume has a handle.
  if (parent == "csi" && !holder["volumeHandle"].exists()) return true;
  return !value.text().empty() || value.number() != 0 || value.is_true() || keeps_zero(parent, key);
}

Value default_for(std::string_view parent, Value holder, std::string_view key) {
  if (key == "imagePullPolicy") return pull_policy_for(holder["image"].text());
  if (key == "pullPolicy") return pull_policy_for(holder["reference"].text());
  if (key == "serviceAccountName") return holder["serviceAccount"];
  if (key == "emptyDir") {
    const auto is_source = [](const Member& member) { return member.value.is_map(); };
    return std::ranges::any_of(holder.members(), is_source) ? Value() : Value::empty_map();
  }
  for (const FieldDefault& known : kFieldDefaults) {
    if (known.key != key || (!known.parent.empty() && known.parent != parent)) continue;
    return known.text.empty() ? Value::of_integer(known.number) : Value::of_string(known.text);
  }
  return {};
}

}  // namespace kfast::rules
