#include "validate/unknown_kind.h"

#include <fmt/core.h>

#include <array>

#include "base/spelling.h"
#include "base/text.h"
#include "manifest/diagnosis.h"

namespace kfast {
namespace {

struct Retired {
  std::string_view kind;
  std::string_view advice;
};

constexpr std::array<Retired, 2> kRetiredKinds = {{
    {"PodSecurityPolicy", "PodSecurityPolicy was removed in 1.25; Pod Security Admission replaces it"},
    {"PodPreset", "PodPreset was removed in 1.20 and has no replacement"},
}};

struct LaterKind {
  std::string_view group;
  std::string_view kind;
  int stable_since = 0;  // 0 if no known release serves it by default.
};

// What the oldest known release does not serve by default.
constexpr LaterKind kLaterKinds[] = {
    {"admissionregistration.k8s.io", "MutatingAdmissionPolicy", 36},
    {"admissionregistration.k8s.io", "MutatingAdmissionPolicyBinding", 36},
    {"certificates.k8s.io", "ClusterTrustBundle", 37},
    {"certificates.k8s.io", "PodCertificateRequest", 37},
    {"coordination.k8s.io", "LeaseCandidate"},
    {"internal.apiserver.k8s.io", "StorageVersion"},
    {"lifecycle.k8s.io", "Eviction"},
    {"lifecycle.k8s.io", "EvictionRequest"},
    {"networking.k8s.io", "IPAddress", 33},
    {"networking.k8s.io", "ServiceCIDR", 33},
    {"resource.k8s.io", "DeviceClass", 34},
    {"resource.k8s.io", "DeviceTaintRule", 37},
    {"resource.k8s.io", "PodSchedulingContext"},
    {"resource.k8s.io", "ResourceClaim", 34},
    {"resource.k8s.io", "ResourceClaimParameters"},
    {"resource.k8s.io", "ResourceClaimTemplate", 34},
    {"resource.k8s.io", "ResourceClass"},
    {"resource.k8s.io", "ResourceClassParameters"},
    {"resource.k8s.io", "ResourcePoolStatusRequest"},
    {"resource.k8s.io", "ResourceSlice", 34},
    {"scheduling.k8s.io", "CompositePodGroup"},
    {"scheduling.k8s.io", "PodGroup"},
    {"scheduling.k8s.io", "Workload"},
    {"storage.k8s.io", "VolumeAttributesClass", 34},
    {"storagemigration.k8s.io", "StorageVersionMigration", 37},
};

const LaterKind* find_later_kind(const Object& object) {
  const auto* found =
      std::ranges::find_if(kLaterKinds, [&](const LaterKind& one) { return object.is(one.group, one.kind); });
  return found == std::end(kLaterKinds) ? nullptr : found;
}

// The same kind in another version of its group, or in the group that it moved to.
const Resource* successor_of(const Object& object, const Resources& known) {
  if (const Resource* sibling = known.find_preferred(object.group(), object.kind)) return sibling;
  if (contains(object.group(), ".")) return nullptr;
  const auto found = std::ranges::find_if(known.all(), [&](const Resource* resource) {
    return resource->kind == object.kind && is_builtin_group(resource->group);
  });
  return found == known.all().end() ? nullptr : *found;
}

bool is_removed_kind(const Object& object, const Resources& known) {
  const bool is_retired = std::ranges::count(kRetiredKinds, object.kind, &Retired::kind) > 0;
  return is_builtin_group(object.group()) && (is_retired || successor_of(object, known) != nullptr);
}

// Tools such as Skaffold have groups without a dot too.
bool is_own_group(std::string_view group) {
  return contains(group, ".")
             ? is_builtin_group(group)
             : is_one_of(group, {"", "apps", "autoscaling", "batch", "extensions", "policy"});
}

std::string hint_for_kind(const Object& object, const Resources& known) {
  if (const Resource* successor = successor_of(object, known)) {
    return fmt::format("use apiVersion {}", successor->api_version());
  }
  for (const auto& [kind, advice] : kRetiredKinds) {
    if (kind == object.kind) return std::string(advice);
  }
  if (const LaterKind* later = find_later_kind(object)) {
    return later->stable_since == 0
               ? "Kubernetes has this kind only behind a feature gate"
               : fmt::format("Kubernetes has this kind by default from 1.{} on", later->stable_since);
  }
  if (object.group() == "kustomize.config.k8s.io")
    return std::string(hint_for_stray_document("kustomization", {}));
  std::vector<std::string_view> kinds;
  for (const Resource* resource : known.all()) {
    if (resource->group == object.group()) kinds.push_back(resource->kind);
  }
  return did_you_mean(object.kind, kinds);
}

}  // namespace

Finding unknown_kind(const Object& object, const Resources& known, std::string_view otherwise) {
  Finding finding = object.finding(
      Severity::error, is_removed_kind(object, known) ? Rule::removed_api : Rule::unknown_kind, "",
      fmt::format("no matches for kind \"{}\" in version \"{}\"", object.kind, object.api_version));
  finding.hint = hint_for_kind(object, known);
  if (finding.hint.empty())
    finding.hint =
        is_own_group(object.group()) ? "Kubernetes has no such kind; check the apiVersion" : otherwise;
  return finding;
}

bool may_exist_elsewhere(const Object& object, const Resources& known) {
  return !is_removed_kind(object, known) &&
         (!is_own_group(object.group()) || find_later_kind(object) != nullptr);
}

}  // namespace kfast
