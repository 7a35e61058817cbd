#pragma once

#include <optional>

#include "node/host.h"
#include "node/kubelet.h"

namespace kfast::node {

/// A kubelet, with what is known of the machine under it.
struct Node {
  const Kubelet& kubelet;
  const Host* host = nullptr;
  std::optional<std::int64_t> memory;
  std::optional<std::int64_t> given_swap;  ///< From --node-swap.

  /// Every sysctl assignment of the host and of kops, in the order in which they are applied.
  [[nodiscard]] Sysctls sysctls() const;
};

void check_swap_settings(const Node& node, Findings& findings);
void check_cgroups(const Node& node, Findings& findings);
void check_eviction(const Node& node, Findings& findings);
void check_tunables(const Node& node, Findings& findings);

/// What holds for any kubelet. Advice on swap is given if the host has some, or `expects_swap`.
void check_host(const Host& host, bool expects_swap, Findings& findings);

}  // namespace kfast::node
