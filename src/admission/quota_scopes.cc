#include "admission/quota_scopes.h"

#include <algorithm>
#include <optional>

#include "admission/pod_resources.h"
#include "validate/gates.h"
#include "value/quantities.h"

namespace kfast::admission {
namespace {

struct QuotaScope {
  std::string_view name;
  std::string_view operation = "Exists";
  Value values;

  // `class_name` is empty for none.
  [[nodiscard]] bool selects(std::string_view class_name) const {
    if (operation == "Exists") return !class_name.empty();
    if (operation == "DoesNotExist") return class_name.empty();
    const bool is_listed = !class_name.empty() && std::ranges::any_of(values.items(), [&](Value value) {
      return value.text() == class_name;
    });
    return is_listed == (operation == "In");
  }
};

bool reserves_cpu_or_memory(Value resources) {
  for (const std::string_view side : {"requests", "limits"}) {
    for (const std::string_view name : {"cpu", "memory"}) {
      if (quantity_or_zero(resources[side][name]).sign() > 0) return true;
    }
  }
  return false;
}

// Nothing where servers differ.
std::optional<bool> is_best_effort(Value spec, const Release& release) {
  const Value own = pod_level_resources(spec, release);
  if (reserves_cpu_or_memory(own)) return false;
  const auto reserves = [](Value container) { return reserves_cpu_or_memory(container["resources"]); };
  if (std::ranges::none_of(spec["containers"].items(), reserves) &&
      std::ranges::none_of(spec["initContainers"].items(), reserves))
    return true;
  if (!own.is_set()) return false;
  // 1.34 looks no further than a pod's own resources, even if they are empty.
  return release.minor <= 34 ? std::optional(true) : std::nullopt;
}

bool has_affinity_across_namespaces(Value spec) {
  const auto crosses = [](Value term) {
    return term["namespaces"].size() > 0 || term["namespaceSelector"].is_set();
  };
  const auto is_crossing = [&](Value affinity) {
    return std::ranges::any_of(affinity["requiredDuringSchedulingIgnoredDuringExecution"].items(), crosses) ||
           std::ranges::any_of(affinity["preferredDuringSchedulingIgnoredDuringExecution"].items(),
                               [&](Value weighted) { return crosses(weighted["podAffinityTerm"]); });
  };
  return is_crossing(spec["affinity"]["podAffinity"]) || is_crossing(spec["affinity"]["podAntiAffinity"]);
}

bool is_pod_in_scope(const QuotaScope& scope, Value spec, const Release& release) {
  if (scope.name == "Terminating") return spec["activeDeadlineSeconds"].is_set();
  if (scope.name == "NotTerminating") return !spec["activeDeadlineSeconds"].is_set();
  if (scope.name == "BestEffort") return is_best_effort(spec, release) == true;
  if (scope.name == "NotBestEffort") return is_best_effort(spec, release) == false;
  if (scope.name == "PriorityClass") return scope.selects(spec["priorityClassName"].text());
  return scope.name == "CrossNamespacePodAffinity" && has_affinity_across_namespaces(spec);
}

// While a volume is being modified, its claim is in several classes.
bool is_claim_in_scope(const QuotaScope& scope, Value claim, const Request& request) {
  if (scope.name != "VolumeAttributesClass" || !request.release.on[Gate("VolumeAttributesClass").index()])
    return false;
  const Value status = request.old["status"];
  bool has_class = false;
  for (const Value name :
       {claim["spec"]["volumeAttributesClassName"], status["currentVolumeAttributesClassName"],
        status["modifyVolumeStatus"]["targetVolumeAttributesClassName"]}) {
    if (name.text().empty()) continue;
    if (scope.selects(name.text())) return true;
    has_class = true;
  }
  return !has_class && scope.selects("");
}

}  // namespace

bool is_in_scopes(Value quota_spec, const Request& request, Value object) {
  const auto is_in = [&](const QuotaScope& scope) {
    if (request.resource.is("", "Pod")) return is_pod_in_scope(scope, object["spec"], request.release);
    return request.resource.is("", "PersistentVolumeClaim") && is_claim_in_scope(scope, object, request);
  };
  return std::ranges::all_of(quota_spec["scopes"].items(),
                             [&](Value name) { return is_in({name.text()}); }) &&
         std::ranges::all_of(quota_spec["scopeSelector"]["matchExpressions"].items(), [&](Value term) {
           return is_in({term["scopeName"].text(), term["operator"].text(), term["values"]});
         });
}

}  // namespace kfast::admission
