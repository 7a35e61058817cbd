#include "plan/order.h"

#include <algorithm>
#include <array>

#include "schema/resource.h"

namespace kfast {
namespace {

struct RankedKind {
  std::string_view kind;
  Rank rank;
};

// Sent all at once, nearly every RoleBinding loses the race with its Role, and Pods miss their LimitRange.
constexpr auto kRankedKinds = std::to_array<RankedKind>({
    {"Namespace", Rank::definition},
    {"CustomResourceDefinition", Rank::definition},
    {"PriorityClass", Rank::policy},
    {"RuntimeClass", Rank::policy},
    {"StorageClass", Rank::policy},
    {"VolumeAttributesClass", Rank::policy},
    {"IngressClass", Rank::policy},
    {"DeviceClass", Rank::policy},
    {"CSIDriver", Rank::policy},
    {"ServiceCIDR", Rank::policy},
    {"ResourceQuota", Rank::policy},
    {"LimitRange", Rank::policy},
    {"NetworkPolicy", Rank::policy},
    {"ServiceAccount", Rank::policy},
    {"Role", Rank::policy},
    {"ClusterRole", Rank::policy},
    {"RoleBinding", Rank::configuration},
    {"ClusterRoleBinding", Rank::configuration},
    {"Secret", Rank::configuration},
    {"ConfigMap", Rank::configuration},
    {"PersistentVolume", Rank::configuration},
    {"PersistentVolumeClaim", Rank::configuration},
    {"Service", Rank::configuration},
    {"MutatingWebhookConfiguration", Rank::gatekeeper},
    {"ValidatingWebhookConfiguration", Rank::gatekeeper},
    {"MutatingAdmissionPolicy", Rank::gatekeeper},
    {"MutatingAdmissionPolicyBinding", Rank::gatekeeper},
    {"ValidatingAdmissionPolicy", Rank::gatekeeper},
    {"ValidatingAdmissionPolicyBinding", Rank::gatekeeper},
    {"APIService", Rank::gatekeeper},
});

}  // namespace

Rank rank_of(std::string_view group, std::string_view kind) {
  const auto* found = std::ranges::find(kRankedKinds, kind, &RankedKind::kind);
  return found == kRankedKinds.end() || !is_builtin_group(group) ? Rank::other : found->rank;
}

}  // namespace kfast
