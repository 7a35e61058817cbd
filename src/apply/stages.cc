#include "apply/stages.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

namespace kfast {
namespace {

enum class Rank : std::uint8_t { definition, policy, configuration, early_custom, other, gatekeeper };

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

Rank rank_of(const Item& item) {
  const auto* found = std::ranges::find(kRankedKinds, item.resource->kind, &RankedKind::kind);
  return found == kRankedKinds.end() || item.is_custom() ? Rank::other : found->rank;
}

bool makes_pods(const Item& item) {
  const std::string& group = item.resource->group;
  return group == "apps" || group == "batch" || item.is("", "Pod") || item.is("", "ReplicationController");
}

// A stretch of the input that ends with its gatekeepers; a rank within it; and, for an object that is
// defined more than once, which definition it is.
using Place = std::tuple<std::size_t, int, std::size_t>;

std::vector<Stage> group_by_place(const std::vector<Item*>& items, std::vector<Place> places) {
  std::map<const Item*, std::size_t> repeats;
  std::map<Place, Stage> by_place;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (items[i]->first_definition != nullptr) std::get<2>(places[i]) = ++repeats[items[i]->first_definition];
    by_place[places[i]].push_back(items[i]);
  }
  std::vector<Stage> stages;
  stages.reserve(by_place.size());
  for (auto& entry : by_place) stages.push_back(std::move(entry.second));
  return stages;
}

}  // namespace

std::vector<Stage> stages_for_apply(const std::vector<Item*>& items) {
  std::vector<Place> places;
  std::map<const Item*, std::size_t> first_needed;
  std::vector<std::size_t> customs;
  std::size_t stretch = 0;
  bool follows_gatekeeper = false;
  for (const Item* item : items) {
    const Rank rank = rank_of(*item);
    if (std::exchange(follows_gatekeeper, rank == Rank::gatekeeper) && rank != Rank::gatekeeper) {
      ++stretch;
      customs.clear();
    }
    if (item->is_custom()) customs.push_back(places.size());
    if (makes_pods(*item)) {
      // They may shape its Pods, as a sidecar injector's settings do.
      for (const std::size_t custom : std::exchange(customs, {}))
        std::get<1>(places[custom]) = static_cast<int>(Rank::early_custom);
    }
    for (const Item* needed : {item->home, item->crd}) first_needed.emplace(needed, stretch);
    const auto needed = first_needed.find(item);
    places.emplace_back(needed == first_needed.end() ? stretch : needed->second, static_cast<int>(rank), 0);
  }
  return group_by_place(items, std::move(places));
}

std::vector<Stage> stages_for_delete(const std::vector<Item*>& items) {
  std::vector<Place> places;
  for (const Item* item : items) {
    if (item->resource->group == "rbac.authorization.k8s.io" || item->is("", "ServiceAccount")) {
      // Rights over a namespace's roles often come from a cluster role, and the user may be one of the
      // accounts.
      places.emplace_back(2, item->resource->is_namespaced && !item->resource->group.empty() ? 0 : 1, 0);
    } else {
      places.emplace_back(item->is_custom() ? 0 : 1, -static_cast<int>(rank_of(*item)), 0);
    }
  }
  return group_by_place(items, std::move(places));
}

}  // namespace kfast
