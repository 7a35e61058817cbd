#include "base/text.h"
#include "node/rules.h"

namespace kfast::node {
namespace {

void check_swap_gate(const Kubelet& kubelet, Findings& findings) {
  const Gate* gate = kubelet.swap_gate();
  if (kubelet.is_swap_gate_locked()) {
    if (gate != nullptr && !gate->is_on) {
      findings.add(
          Severity::error, gate->place,
          "the kubelet will not start: from 1.34 this gate cannot be turned off",
          fmt::format("remove it; pods get no swap unless {} is LimitedSwap", kubelet.swap_behavior_field()));
    } else if (gate != nullptr && kubelet.minor >= 37) {
      findings.add(
          Severity::warning, gate->place,
          "this gate is due for removal from 1.37, and a kubelet that no longer knows it will not start",
          "remove it; it is always on");
    }
  } else if (!kubelet.is_swap_gate_on() && kubelet.swap_behavior.is_set()) {
    findings.add(
        Severity::error, kubelet.swap_behavior.place,
        fmt::format("the kubelet will not start: this field needs the NodeSwap gate, which is off {}",
                    gate == nullptr ? "by default before 1.30" : "because of " + gate->place.where()),
        fmt::format("set featureGates.NodeSwap to {}, or remove this field",
                    kubelet.is_kops ? "\"true\"" : "true"));
  }
}

void check_swap_behavior(const Kubelet& kubelet, Findings& findings) {
  const Setting& behavior = kubelet.swap_behavior;
  if (!kubelet.knows_swap_behavior()) {
    const std::string cause = behavior.text() == "UnlimitedSwap" ? "UnlimitedSwap was removed in 1.30"
                              : behavior.text() == "NoSwap"
                                  ? "NoSwap exists only from 1.30"
                                  : fmt::format("{} is not a swap behavior", in_quotes(behavior.text()));
    return findings.add(Severity::error, behavior.place,
                        fmt::format("a 1.{} kubelet will not start: {}", kubelet.minor, cause),
                        kubelet.minor >= 30
                            ? "write LimitedSwap, or leave the field out, which means NoSwap"
                            : "write LimitedSwap, or leave out the field and the NodeSwap gate");
  }
  const SwapMode mode = kubelet.swap_mode();
  const std::string fix = fmt::format("set {} to LimitedSwap", kubelet.swap_behavior_field());
  const bool only_tolerates_swap = !behavior.is_set() && !kubelet.fail_swap_on.flag(true);
  if (mode == SwapMode::unlimited && behavior.is_set()) {
    findings.add(
        Severity::warning, behavior.place,
        "any container may use all the swap, and after an upgrade to 1.30 the kubelet will not start", fix);
  } else if (mode == SwapMode::unlimited && only_tolerates_swap) {
    findings.add(Severity::warning, kubelet.fail_swap_on.place,
                 "any container may use all the swap: in 1.28 and 1.29 no swap behavior means UnlimitedSwap",
                 fix);
  } else if (mode == SwapMode::no_swap && only_tolerates_swap) {
    findings.add(Severity::note, kubelet.fail_swap_on.place,
                 "the kubelet will start with swap on, but pods will get none of it",
                 "if they should, " + fix);
  } else if (mode == SwapMode::capped && behavior.is_set()) {
    findings.add(Severity::note, behavior.place,
                 "before 1.28 this keeps memory plus swap within a container's memory limit",
                 "upgrade to give containers a share of the swap");
  }
}

// Why the node is known to have swap; empty if it is not.
std::string swap_evidence(const Node& node) {
  if (node.host != nullptr && !node.host->swap_at_start().empty()) {
    return fmt::format(
        "{} at {}",
        node.host->running_swap ? "swap is on, as listed" : "swap is turned on at boot, as listed",
        node.host->swap_at_start()[0].place.where());
  }
  return node.given_swap > 0 ? "--node-swap says that the node has swap" : "";
}

void check_fail_swap_on(const Node& node, Findings& findings) {
  const Kubelet& kubelet = node.kubelet;
  if (!kubelet.fail_swap_on.flag(true)) return;
  const bool is_explicit = kubelet.fail_swap_on.is_set();
  const std::string_view state = is_explicit ? "failSwapOn is true" : "failSwapOn is true by default";
  const Place place = is_explicit                      ? kubelet.fail_swap_on.place
                      : kubelet.swap_behavior.is_set() ? kubelet.swap_behavior.place
                                                       : kubelet.home["failSwapOn"].place;
  const std::string evidence = swap_evidence(node);
  const Host* host = node.host;
  if (kubelet.is_assumed()) {
    if (host == nullptr || host->swap_at_start().empty()) return;
    findings.add(Severity::warning, host->swap_at_start()[0].place,
                 "with this swap, a kubelet will not start unless its failSwapOn is false",
                 "set failSwapOn: false, or turn swap off");
  } else if (!evidence.empty()) {
    findings.add(
        Severity::error, place, fmt::format("the kubelet will not start: {}, and {}", state, evidence),
        fmt::format(
            "set failSwapOn: false{}, or turn swap off{}",
            kubelet.is_control_plane ? ", which the control plane does not take from spec.kubelet" : "",
            kubelet.group == nullptr ? "" : "; if the node is another group's, give --instance-group"));
  } else if (host != nullptr && !host->boot_swap.empty()) {
    findings.add(
        Severity::warning, host->boot_swap[0].place,
        fmt::format("swap is off now, but the next boot turns it on, and then the kubelet will not start: {}",
                    state),
        "remove this line, or set failSwapOn: false");
  } else if (is_one_of(kubelet.swap_behavior.text(), {"LimitedSwap", "UnlimitedSwap"})) {
    findings.add(
        Severity::warning, place,
        fmt::format("the kubelet will not start on a node that has swap: {}, whatever the swap behavior",
                    state),
        "set failSwapOn: false");
  }
}

void check_swap_is_useful(const Node& node, Findings& findings) {
  const Kubelet& kubelet = node.kubelet;
  const Setting& wish = kubelet.swap_behavior.is_set() ? kubelet.swap_behavior : kubelet.fail_swap_on;
  const bool has_swap = !swap_evidence(node).empty();
  if (kubelet.is_control_plane &&
      (kubelet.lets_pods_swap() || (has_swap && !kubelet.fail_swap_on.flag(true)))) {
    findings.add(Severity::warning, wish.place,
                 "swap on a control-plane node can stall etcd and the API server",
                 "keep swap to the worker groups");
  }
  const bool host_has_none = node.host != nullptr && node.host->running_swap && node.host->boot_swap.empty();
  if (kubelet.lets_pods_swap() && !has_swap && (host_has_none || node.given_swap == 0)) {
    findings.add(Severity::warning, wish.place, "pods will get no swap, as the node has none",
                 "turn swap on before the kubelet starts");
  }
}

}  // namespace

void check_swap_settings(const Node& node, Findings& findings) {
  check_swap_gate(node.kubelet, findings);
  check_swap_behavior(node.kubelet, findings);
  check_fail_swap_on(node, findings);
  check_swap_is_useful(node, findings);
}

}  // namespace kfast::node
