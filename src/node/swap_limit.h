#pragma once

#include "node/kubelet.h"
#include "node/pod.h"
#include "node/swap_table.h"

namespace kfast::node {

/// All that decides how much swap a container gets, beside its pod.
struct SwapPolicy {
  SwapMode mode = SwapMode::limited;
  int minor = 0;
  bool heeds_pod_resources = false;
  bool is_cgroup_v1 = false;
  std::int64_t node_memory = 0;
  std::int64_t node_swap = 0;

  bool operator==(const SwapPolicy&) const = default;
};

/// The kubelet's arithmetic, with its rounding. `request` must be within `node_memory`, which is above 0.
std::int64_t swap_share(std::int64_t request, std::int64_t node_memory, std::int64_t node_swap);

SwapTable make_swap_table(const std::vector<Pod>& pods, const SwapPolicy& policy);

}  // namespace kfast::node
