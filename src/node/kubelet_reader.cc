#include "node/kubelet_reader.h"

#include <array>

#include "base/spelling.h"
#include "base/text.h"

namespace kfast::node {
namespace {

using Type = Value::Type;

// A type is absent where that kind of file has no such field.
struct PlainField {
  std::string_view name;
  Setting Kubelet::*member;
  Type type;
  Type type_in_kops;
};

constexpr std::array<PlainField, 10> kPlainFields = {{
    {"failSwapOn", &Kubelet::fail_swap_on, Type::boolean, Type::boolean},
    {"memorySwapBehavior", &Kubelet::swap_behavior, Type::absent, Type::string},
    {"failCgroupV1", &Kubelet::fail_cgroup_v1, Type::boolean, Type::boolean},
    {"protectKernelDefaults", &Kubelet::protect_kernel_defaults, Type::boolean, Type::boolean},
    {"cgroupRoot", &Kubelet::cgroup_root, Type::string, Type::string},
    {"systemCgroups", &Kubelet::system_cgroups, Type::string, Type::string},
    {"systemReservedCgroup", &Kubelet::system_reserved_cgroup, Type::string, Type::string},
    {"reservedSystemCPUs", &Kubelet::reserved_system_cpus, Type::string, Type::string},
    {"enforceNodeAllocatable", &Kubelet::enforce_node_allocatable, Type::list, Type::string},
    {"mergeDefaultEvictionSettings", &Kubelet::merge_default_eviction, Type::boolean, Type::absent},
}};

// An empty string is the same as unset, so it does not undo what an InstanceGroup inherits.
void overlay_field(const Setting& field, Type type, Setting& target, Findings& findings) {
  if (field.holds(type, findings) && (type != Type::string || !field.text().empty())) target = field;
}

void report_mistaken_name(const Setting& field, std::string_view meant, Findings& findings) {
  findings.add(Severity::error, field.place, "there is no such field, so it will have no effect on the node",
               fmt::format("the field is {}", meant));
}

// There is no schema of either kind here, so only near misses of the names that matter are found.
void check_field_names(const Setting& fields, const Kubelet& kubelet, Findings& findings) {
  const std::string_view swap_field = cut(kubelet.swap_behavior_field(), '.').first;
  const std::array<std::string_view, 5> names = {swap_field, "failSwapOn", "failCgroupV1",
                                                 "protectKernelDefaults", "featureGates"};
  for (const Member& member : fields.value.members()) {
    const std::string_view name = member.name();
    if (std::ranges::count(names, name) > 0) continue;
    const bool is_swap_alias =
        is_one_of(name, {"memorySwapConfiguration", "memorySwap", "memorySwapBehavior", "swapBehavior"});
    const std::string_view meant = is_swap_alias ? swap_field : nearest_name(name, names);
    if (meant.empty()) continue;
    report_mistaken_name(fields[name],
                         meant != swap_field ? meant
                         : kubelet.is_kops
                             ? "memorySwapBehavior, a string, as in memorySwapBehavior: LimitedSwap"
                             : kubelet.swap_behavior_field(),
                         findings);
  }
}

void overlay_memory_swap(const Setting& memory_swap, Kubelet& kubelet, Findings& findings) {
  if (!memory_swap.holds(Type::map, findings)) return;
  overlay_field(memory_swap["swapBehavior"], Type::string, kubelet.swap_behavior, findings);
  for (const Member& member : memory_swap.value.members()) {
    if (member.name() != "swapBehavior")
      report_mistaken_name(memory_swap[member.name()], "swapBehavior", findings);
  }
}

void overlay_gates(const Setting& gates, Kubelet& kubelet, Findings& findings) {
  if (!gates.holds(Type::map, findings)) return;
  for (const Member& member : gates.value.members()) {
    const Setting gate = gates[member.name()];
    if (member.name() != "NodeSwap" && to_lower(member.name()) == "nodeswap") {
      findings.add(Severity::error, gate.place,
                   "the kubelet will not start with a gate that it does not know", "write NodeSwap");
    }
    if (!gate.holds(kubelet.is_kops ? Type::string : Type::boolean, findings)) continue;
    const std::optional<bool> is_on = kubelet.is_kops ? parse_bool(gate.text()) : gate.value.is_true();
    if (!is_on) {
      findings.add(
          Severity::error, gate.place,
          fmt::format("the kubelet will not start, as {} is neither true nor false", in_quotes(gate.text())),
          R"(write "true" or "false")");
    } else {
      kubelet.gates[member.name()] = {*is_on, gate.place};
    }
  }
}

std::vector<Threshold> thresholds_in(const Setting& field, Findings& findings) {
  std::vector<Threshold> thresholds;
  for (const Member& member : field.value.members()) {
    const Setting amount = field[member.name()];
    if (amount.holds(Type::string, findings) || !amount.is_set()) {
      thresholds.push_back({member.name(), amount.text(), amount.place});
    }
  }
  for (const std::string_view statement : split(field.text(), ',')) {
    const auto [signal, amount] = cut(statement, '<');
    if (contains(statement, "<")) {
      thresholds.push_back({trim(signal), trim(amount), field.place});
    } else if (!statement.empty()) {
      findings.add(Severity::error, field.place,
                   fmt::format("the kubelet will not start, as {} is not a threshold", in_quotes(statement)),
                   "write them as in memory.available<100Mi,nodefs.available<10%");
    }
  }
  return thresholds;
}

}  // namespace

void overlay_settings(const Setting& fields, Kubelet& kubelet, Findings& findings) {
  if (!fields.holds(Type::map, findings)) return;
  check_field_names(fields, kubelet, findings);
  for (const PlainField& field : kPlainFields) {
    const Type type = kubelet.is_kops ? field.type_in_kops : field.type;
    if (type != Type::absent) overlay_field(fields[field.name], type, kubelet.*field.member, findings);
  }
  if (!kubelet.is_kops) overlay_memory_swap(fields["memorySwap"], kubelet, findings);
  overlay_gates(fields["featureGates"], kubelet, findings);
  const Type thresholds_type = kubelet.is_kops ? Type::string : Type::map;
  if (const Setting hard = fields["evictionHard"]; hard.holds(thresholds_type, findings)) {
    kubelet.eviction_hard = hard;
    kubelet.hard_thresholds = thresholds_in(hard, findings);
  }
  if (const Setting soft = fields["evictionSoft"]; soft.holds(thresholds_type, findings)) {
    kubelet.soft_thresholds = thresholds_in(soft, findings);
  }
}

Kubelet read_kubelet_configuration(const Object& object, int minor, Findings& findings) {
  Kubelet kubelet{.name = object.source->file(), .minor = minor, .home = Setting::root_of(object)};
  if (object.api_version != "kubelet.config.k8s.io/v1beta1") {
    findings.add(Severity::error, {&object, "apiVersion"},
                 "the kubelet will not start, as it cannot load this version",
                 "write kubelet.config.k8s.io/v1beta1");
  }
  overlay_settings(kubelet.home, kubelet, findings);
  return kubelet;
}

}  // namespace kfast::node
