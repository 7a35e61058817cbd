#pragma once

#include <optional>
#include <string>
#include <vector>

#include "node/root.h"
#include "node/sysctl.h"

namespace kfast::node {

/// A device or file to swap to.
struct SwapArea {
  std::string path;  ///< Or what fstab allows in its place, such as `UUID=...`.
  Place place;
};

/// What the files under a root say about a node.
struct Host {
  Root root;
  /// From /proc/swaps; unknown in an image.
  std::optional<std::vector<SwapArea>> running_swap;
  /// From fstab and systemd's units.
  std::vector<SwapArea> boot_swap;
  bool is_cgroup_v2 = false;
  /// The evidence of cgroup v1. With neither, the version is unknown.
  std::optional<Place> cgroup_v1;
  /// In bytes, from /proc/meminfo.
  std::optional<std::int64_t> memory;
  std::optional<std::int64_t> swap;
  SysctlFiles sysctl_files;
  Sysctls sysctl_conf;

  /// What a kubelet will find: the swap that is on, or in an image the swap that its boot turns on.
  [[nodiscard]] const std::vector<SwapArea>& swap_at_start() const {
    return running_swap ? *running_swap : boot_swap;
  }
};

/// Malformed lines are reported.
Host read_host(const Root& root, Findings& findings);

}  // namespace kfast::node
