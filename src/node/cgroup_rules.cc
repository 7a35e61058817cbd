#include "base/text.h"
#include "node/rules.h"

namespace kfast::node {
namespace {

std::vector<std::string_view> cgroup_steps(std::string_view path) {
  std::vector<std::string_view> steps;
  for (const std::string_view step : split(path, '/')) {
    if (step == ".." && !steps.empty()) steps.pop_back();
    if (!is_one_of(step, {"", ".", ".."})) steps.push_back(step);
  }
  return steps;
}

void check_pods_outside_reserved(const Kubelet& kubelet, Findings& findings) {
  const Setting& reserved = kubelet.system_reserved_cgroup;
  if (!reserved.is_set()) return;
  const std::vector<std::string_view> outer = cgroup_steps(reserved.text());
  const std::vector<std::string_view> inner = cgroup_steps(kubelet.cgroup_root.text());
  if (std::ranges::mismatch(outer, inner).in1 != outer.end()) return;
  findings.add(
      Severity::warning, outer.empty() ? reserved.place : kubelet.cgroup_root.place,
      fmt::format("pods will run inside the system-reserved cgroup {}, so its limits bind them too, and "
                  "a memory.swap.max of 0 there silently takes their swap",
                  in_quotes(reserved.text())),
      "keep cgroupRoot outside systemReservedCgroup, as with / and /system.slice");
}

// What the kubelet sets aside for the system's daemons, or for its own.
struct Reservation {
  std::string_view name;  // In enforceNodeAllocatable.
  std::string_view cgroup_field;
  const Setting& cgroup;
  std::string_view usual_cgroup;
};

bool enforces(const Setting& enforced, std::string_view reservation) {
  std::vector<std::string_view> names = split(enforced.text(), ',');
  for (const Value item : enforced.value.items()) names.push_back(item.text());
  return std::ranges::any_of(names, [&](std::string_view name) {
    return name == reservation || name == fmt::format("{}-compressible", reservation);
  });
}

void check_reservation(const Kubelet& kubelet, const Reservation& reservation, Findings& findings) {
  if (!reservation.cgroup.is_set() && enforces(kubelet.enforce_node_allocatable, reservation.name)) {
    findings.add(
        Severity::error, kubelet.enforce_node_allocatable.place,
        fmt::format("the kubelet will not start: it has no cgroup on which to enforce {}", reservation.name),
        fmt::format("set {}, usually to {}", reservation.cgroup_field, reservation.usual_cgroup));
  }
  if (reservation.cgroup.is_set() && kubelet.reserved_system_cpus.is_set()) {
    findings.add(Severity::error, reservation.cgroup.place,
                 fmt::format("the kubelet will not start: this field rules out reservedSystemCPUs, set at {}",
                             kubelet.reserved_system_cpus.place.where()),
                 "remove one of them");
  }
}

void check_cgroup_fields(const Kubelet& kubelet, Findings& findings) {
  if (kubelet.system_cgroups.is_set() && !kubelet.cgroup_root.is_set()) {
    findings.add(Severity::error, kubelet.system_cgroups.place,
                 "the kubelet will not start: this field needs cgroupRoot", "set cgroupRoot, usually to /");
  }
  check_reservation(
      kubelet, {"system-reserved", "systemReservedCgroup", kubelet.system_reserved_cgroup, "/system.slice"},
      findings);
  check_reservation(kubelet,
                    {"kube-reserved", "kubeReservedCgroup", kubelet.kube_reserved_cgroup,
                     "the slice that holds the kubelet"},
                    findings);
}

void check_cgroup_version(const Kubelet& kubelet, const Place& cgroup_v1, Findings& findings) {
  constexpr std::string_view kFix = "boot with systemd.unified_cgroup_hierarchy=1";
  const Setting& fails = kubelet.fail_cgroup_v1;
  if (fails.flag(kubelet.minor >= 35)) {
    findings.add(
        kubelet.is_assumed() ? Severity::warning : Severity::error, fails.is_set() ? fails.place : cgroup_v1,
        fails.is_set()
            ? fmt::format("the kubelet will not start: the host uses cgroup v1, as {} shows",
                          cgroup_v1.where())
            : "the kubelet will not start: the host uses cgroup v1, which it refuses by default from 1.35",
        fmt::format("{}{}", kFix, kubelet.is_kops ? "" : ", or set failCgroupV1: false"));
  } else {
    findings.add(Severity::warning, cgroup_v1,
                 "the host uses cgroup v1: LimitedSwap gives pods no swap there, and from 1.35 the kubelet "
                 "refuses it by default",
                 kFix);
  }
}

}  // namespace

void check_cgroups(const Node& node, Findings& findings) {
  check_pods_outside_reserved(node.kubelet, findings);
  check_cgroup_fields(node.kubelet, findings);
  if (node.host == nullptr) return;
  if (const std::optional<Place>& evidence = node.host->cgroup_v1)
    check_cgroup_version(node.kubelet, *evidence, findings);
}

}  // namespace kfast::node
