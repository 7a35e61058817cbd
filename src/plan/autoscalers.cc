#include "plan/autoscalers.h"

#include <fmt/core.h>

#include "base/text.h"

namespace kfast {

bool is_autoscaler(Value object) {
  return is_one_of(object["kind"].text(), {"HorizontalPodAutoscaler", "ScaledObject"});
}

Autoscalers::Autoscalers(const Targets& input, std::span<const Value> others) {
  std::map<Address, Value> scaled;  // By autoscaler.
  const auto add = [&](Value object) {
    const Value metadata = object["metadata"];
    if (is_autoscaler(object)) {
      scaled[{object["kind"].text(), metadata["namespace"].text(), metadata["name"].text()}] =
          object["spec"]["scaleTargetRef"];
    }
  };
  std::ranges::for_each(others, add);
  std::ranges::for_each(input, add, &Target::manifest);
  for (const auto& [address, workload] : scaled) {
    const auto [kind, namespace_name, name] = address;
    by_workload_[{workload["kind"].exists() ? workload["kind"].text() : "Deployment", namespace_name,
                  workload["name"].text()}] = fmt::format("{}/{}", kind, name);
  }
}

std::string_view Autoscalers::of(const Target& workload) const {
  const auto found = by_workload_.find({workload.resource->kind, workload.namespace_name, workload.name});
  return found == by_workload_.end() ? std::string_view() : found->second;
}

}  // namespace kfast
