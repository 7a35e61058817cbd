#include "node/kubelet.h"

#include "base/text.h"

namespace kfast::node {

const Gate* Kubelet::gate(std::string_view gate_name) const {
  const auto found = gates.find(gate_name);
  return found == gates.end() ? nullptr : &found->second;
}

const Gate* Kubelet::swap_gate() const {
  const Gate* own = gate("NodeSwap");
  return own != nullptr || is_swap_gate_locked() ? own : gate(minor < 28 ? "AllAlpha" : "AllBeta");
}

bool Kubelet::is_swap_gate_on() const {
  const Gate* deciding = swap_gate();
  return deciding == nullptr ? minor >= 30 : deciding->is_on;
}

bool Kubelet::knows_swap_behavior() const {
  return is_one_of(swap_behavior.text(), {"", "LimitedSwap", minor >= 30 ? "NoSwap" : "UnlimitedSwap"});
}

SwapMode Kubelet::swap_mode() const {
  using enum SwapMode;
  const std::string_view behavior = swap_behavior.text();
  if (!knows_swap_behavior()) return refused;
  if (!is_swap_gate_on()) return behavior.empty() && !is_swap_gate_locked() ? gate_off : refused;
  if (minor >= 30) return behavior == "LimitedSwap" ? limited : no_swap;
  if (minor >= 28) return behavior == "LimitedSwap" ? limited : unlimited;
  return behavior == "UnlimitedSwap" ? unlimited : capped;
}

bool Kubelet::lets_pods_swap() const {
  const SwapMode mode = swap_mode();
  const bool is_meant = swap_behavior.is_set() || !fail_swap_on.flag(true);
  return is_meant && (mode == SwapMode::limited || mode == SwapMode::unlimited);
}

}  // namespace kfast::node
