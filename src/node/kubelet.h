#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "node/setting.h"
#include "node/sysctl.h"

namespace kfast::node {

/// The first release, 1.x, that knows of swap.
constexpr int kFirstSwapMinor = 22;
/// The release that is assumed where nothing names one.
constexpr int kAssumedMinor = 34;

/// How a kubelet hands out swap.
enum class SwapMode : std::uint8_t {
  refused,    ///< Its swap settings keep it from starting.
  gate_off,   ///< NodeSwap is off.
  no_swap,    ///< NoSwap.
  capped,     ///< LimitedSwap up to 1.27: memory plus swap stays within the memory limit.
  limited,    ///< LimitedSwap: a share that follows the memory request.
  unlimited,  ///< UnlimitedSwap, up to 1.29.
};

struct Gate {
  bool is_on = false;
  Place place;
};

/// One entry of evictionHard, evictionSoft or evictionSoftGracePeriod.
struct Threshold {
  std::string_view signal;
  std::string_view amount;
  Place place;
};

/// The settings that one kubelet ends up with. Those left unset have the kubelet's own default.
struct Kubelet {
  std::string name;  ///< For the heading of a swap table.
  int minor = 0;
  /// Where a setting that is missing would go. It has no object if the kubelet is only assumed.
  Setting home;

  bool is_kops = false;
  bool is_control_plane = false;
  const Object* group = nullptr;  ///< Its InstanceGroup.
  Sysctls kops_sysctls;           ///< The InstanceGroup's, then the Cluster's.

  Setting fail_swap_on;
  Setting swap_behavior;
  Setting fail_cgroup_v1;
  Setting protect_kernel_defaults;
  Setting cgroup_root;
  Setting system_cgroups;
  Setting system_reserved_cgroup;
  Setting kube_reserved_cgroup;
  Setting reserved_system_cpus;
  Setting enforce_node_allocatable;  ///< A list, or in kops a string with commas.
  Setting merge_default_eviction;
  /// A map, or in kops a string, that replaces the defaults; its entries are in `hard_thresholds`.
  Setting eviction_hard;
  std::vector<Threshold> hard_thresholds;
  std::vector<Threshold> soft_thresholds;
  std::vector<Threshold> grace_periods;
  std::map<std::string_view, Gate> gates;

  [[nodiscard]] bool is_assumed() const { return home.place.object == nullptr; }
  [[nodiscard]] bool protects_kernel() const { return protect_kernel_defaults.flag(is_kops); }
  [[nodiscard]] const Gate* gate(std::string_view gate_name) const;
  /// The entry that decides NodeSwap: its own, or else the one for all gates of its stage.
  [[nodiscard]] const Gate* swap_gate() const;
  [[nodiscard]] bool is_swap_gate_on() const;
  [[nodiscard]] bool is_swap_gate_locked() const { return minor >= 34; }
  [[nodiscard]] bool knows_swap_behavior() const;
  [[nodiscard]] SwapMode swap_mode() const;
  /// Whether it is set up to let pods swap.
  [[nodiscard]] bool lets_pods_swap() const;
  /// The name of the field, as its kind of file spells it.
  [[nodiscard]] std::string_view swap_behavior_field() const {
    return is_kops ? "memorySwapBehavior" : "memorySwap.swapBehavior";
  }
};

}  // namespace kfast::node
