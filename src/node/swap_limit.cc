#include "node/swap_limit.h"

#include <fmt/core.h>

#include <array>

namespace kfast::node {
namespace {

SwapLimit limit_by_request(const Demand& memory, const SwapPolicy& policy) {
  const Quantity request = memory.request.value_or(Quantity());
  const Quantity limit = memory.limit.value_or(Quantity());
  if (request.sign() == 0) return {0, "no memory request"};
  if (request.units() == limit.units() && request.millis() == limit.millis()) {
    return {0, "the memory request equals the limit"};
  }
  if (request.units() > policy.node_memory) return {0, "the memory request exceeds the node's memory"};
  const std::int64_t bytes = swap_share(request.units(), policy.node_memory, policy.node_swap);
  return {bytes, bytes == 0 ? "its share is less than a byte" : ""};
}

SwapLimit limit_of(const Pod& pod, std::string_view qos_class, const Demand& memory,
                   const SwapPolicy& policy) {
  using enum SwapMode;
  if (policy.mode == refused) return {0, "the kubelet will not start with its swap settings"};
  if (policy.mode == gate_off) return {0, "the NodeSwap gate is off"};
  if (policy.mode == no_swap) return {0, "the swap behavior is NoSwap"};
  if (policy.node_swap == 0) return {0, "the node has no swap"};
  if (policy.mode == capped) {
    if (memory.limit > Quantity()) return {0, "before 1.28, memory plus swap stays within the memory limit"};
    return {std::nullopt, "before 1.28, only a memory limit bounds swap"};
  }
  if (policy.is_cgroup_v1 && policy.minor >= 28) return {0, "the host uses cgroup v1"};
  if (policy.mode == unlimited) return {std::nullopt, "the swap behavior is UnlimitedSwap"};
  if (policy.minor >= 31 && !pod.critical_as.empty())
    return {0, fmt::format("the pod is critical ({})", pod.critical_as)};
  if (qos_class != "Burstable") return {0, fmt::format("the pod is {}, not Burstable", qos_class)};
  return limit_by_request(memory, policy);
}

}  // namespace

std::int64_t swap_share(std::int64_t request, std::int64_t node_memory, std::int64_t node_swap) {
  const double proportion = static_cast<double>(request) / static_cast<double>(node_memory);
  const double bytes = proportion * static_cast<double>(node_swap);
  return bytes >= 0x1p63 ? INT64_MAX : static_cast<std::int64_t>(bytes);
}

SwapTable make_swap_table(const std::vector<Pod>& pods, const SwapPolicy& policy) {
  constexpr std::array<const char*, 4> kRoleNames = {"regular", "init", "sidecar", "ephemeral"};
  SwapTable table{.minor = policy.minor, .node_memory = policy.node_memory, .node_swap = policy.node_swap};
  for (const Pod& pod : pods) {
    const Object& object = *pod.object;
    const std::string_view qos_class = pod.qos_class(policy.heeds_pod_resources);
    const Value metadata = object.root["metadata"];
    for (const Container& container : pod.containers) {
      const Demand& memory = container.resources.memory;
      table.rows.push_back(
          {.location = object.source->locate(container.offset),
           .kind = std::string(object.kind),
           .namespace_name = std::string(metadata["namespace"].text()),
           .name = std::string(object.name().empty() ? metadata["generateName"].text() : object.name()),
           .container = std::string(container.name),
           .role = kRoleNames[static_cast<std::size_t>(container.role)],
           .qos_class = std::string(qos_class),
           .memory_request = memory.request.value_or(Quantity()).units(),
           .limit = limit_of(pod, qos_class, memory, policy)});
    }
  }
  return table;
}

}  // namespace kfast::node
