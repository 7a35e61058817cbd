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

constexpr std::array<PlainField, 11> kPlainFields = {{
    {"failSwapOn", &Kubelet::fail_swap_on, Type::boolean, Type::boolean},
    {"memorySwapBehavior", &Kubelet::swap_behavior, Type::absent, Type::string},
    {"failCgroupV1", &Kubelet::fail_cgroup_v1, Type::boolean, Type::absent},
    {"protectKernelDefaults", &Kubelet::protect_kernel_defaults, Type::boolean, Type::boolean},
    {"cgroupRoot", &Kubelet::cgroup_root, Type::string, Type::string},
    {"systemCgroups", &Kubelet::system_cgroups, Type::string, Type::string},
    {"systemReservedCgroup", &Kubelet::system_reserved_cgroup, Type::string, Type::string},
    {"kubeReservedCgroup", &Kubelet::kube_reserved_cgroup, Type::string, Type::string},
    {"reservedSystemCPUs", &Kubelet::reserved_system_cpus, Type::string, Type::absent},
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
  std::vector<std::string_view> names = {swap_field, "failSwapOn", "protectKernelDefaults", "featureGates"};
  if (!kubelet.is_kops) names.emplace_back("failCgroupV1");
  for (const Member& member : fields.value.members()) {
    const std::string_view name = member.name();
    if (std::ranges::count(names, name) > 0) continue;
    if (kubelet.is_kops && is_one_of(name, {"failCgroupV1", "reservedSystemCPUs"})) {
      findings.add(Severity::error, fields[name].place,
                   "kops has no such field, so it will have no effect on the node", "remove it");
      continue;
    }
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

// A map from signals to amounts, which kops writes as one string.
struct SignalField {
  std::string_view name;
  std::vector<Threshold> Kubelet::*member;
  char separator_in_kops;
  std::string_view entry;
  std::string_view example_in_kops;
};

constexpr std::string_view kThresholdsExample = "memory.available<100Mi,nodefs.available<10%";
constexpr std::array<SignalField, 3> kSignalFields = {{
    {"evictionHard", &Kubelet::hard_thresholds, '<', "a threshold", kThresholdsExample},
    {"evictionSoft", &Kubelet::soft_thresholds, '<', "a threshold", kThresholdsExample},
    {"evictionSoftGracePeriod", &Kubelet::grace_periods, '=', "a grace period",
     "memory.available=30s,nodefs.available=2m"},
}};

std::vector<Threshold> read_signal_list(const Setting& text, const SignalField& field, Findings& findings) {
  std::vector<Threshold> entries;
  for (const std::string_view statement : split(text.text(), ',')) {
    const auto [signal, amount] = cut(statement, field.separator_in_kops);
    if (signal.size() < statement.size()) {
      entries.push_back({trim(signal), trim(amount), text.place});
    } else if (!statement.empty()) {
      findings.add(
          Severity::error, text.place,
          fmt::format("the kubelet will not start, as {} is not {}", in_quotes(statement), field.entry),
          fmt::format("write them as in {}", field.example_in_kops));
    }
  }
  return entries;
}

void merge_signal_map(const Setting& map, bool null_removes, std::vector<Threshold>& entries,
                      Findings& findings) {
  for (const Member& member : map.value.members()) {
    const Setting amount = map[member.name()];
    std::erase_if(entries, [&](const Threshold& old) { return old.signal == member.name(); });
    if (amount.is_set() ? amount.holds(Type::string, findings) : !null_removes)
      entries.push_back({member.name(), amount.text(), amount.place});
  }
}

void overlay_eviction(const Setting& fields, bool is_drop_in, Kubelet& kubelet, Findings& findings) {
  for (const SignalField& field : kSignalFields) {
    const Setting setting = fields[field.name];
    if (!setting.holds(kubelet.is_kops ? Type::string : Type::map, findings)) continue;
    const bool is_hard = field.member == &Kubelet::hard_thresholds;
    // The kubelet has filled in its defaults by the time it merges a drop-in.
    if (is_hard && !is_drop_in) kubelet.eviction_hard = setting;
    if (!kubelet.is_kops) {
      merge_signal_map(setting, is_drop_in, kubelet.*field.member, findings);
    } else if (is_hard || !setting.text().empty()) {
      kubelet.*field.member = read_signal_list(setting, field, findings);
    }
  }
}

void overlay_fields(const Setting& fields, bool is_drop_in, Kubelet& kubelet, Findings& findings) {
  check_field_names(fields, kubelet, findings);
  for (const PlainField& field : kPlainFields) {
    const Type type = kubelet.is_kops ? field.type_in_kops : field.type;
    if (type != Type::absent) overlay_field(fields[field.name], type, kubelet.*field.member, findings);
  }
  if (!kubelet.is_kops) overlay_memory_swap(fields["memorySwap"], kubelet, findings);
  overlay_gates(fields["featureGates"], kubelet, findings);
  overlay_eviction(fields, is_drop_in, kubelet, findings);
}

bool unsets(Value value) {
  return value.exists() && (!value.is_set() || (value.is_string() && value.text().empty()));
}

void remove_unset_fields(Value drop_in, Kubelet& kubelet) {
  for (const PlainField& field : kPlainFields) {
    if (field.type != Type::absent && unsets(drop_in[field.name])) kubelet.*field.member = {};
  }
  for (const SignalField& field : kSignalFields) {
    if (unsets(drop_in[field.name])) (kubelet.*field.member).clear();
  }
  if (unsets(drop_in["evictionHard"])) kubelet.eviction_hard = {};
  if (unsets(drop_in["memorySwap"]) || unsets(drop_in["memorySwap"]["swapBehavior"]))
    kubelet.swap_behavior = {};
  const Value gates = drop_in["featureGates"];
  std::erase_if(kubelet.gates, [&](const auto& gate) { return unsets(gates) || unsets(gates[gate.first]); });
}

void check_api_version(const Object& object, Findings& findings) {
  if (object.api_version == "kubelet.config.k8s.io/v1beta1") return;
  findings.add(Severity::error, {&object, "apiVersion"},
               "the kubelet will not start, as it cannot load this version",
               "write kubelet.config.k8s.io/v1beta1");
}

}  // namespace

void overlay_settings(const Setting& fields, Kubelet& kubelet, Findings& findings) {
  if (fields.holds(Type::map, findings)) overlay_fields(fields, false, kubelet, findings);
}

Kubelet read_kubelet_configuration(const Object& object, int minor, Findings& findings) {
  Kubelet kubelet{.name = object.source->file(), .minor = minor, .home = Setting::root_of(object)};
  check_api_version(object, findings);
  overlay_settings(kubelet.home, kubelet, findings);
  return kubelet;
}

void overlay_drop_in(const Object& object, Kubelet& kubelet, Findings& findings) {
  if (object.kind != "KubeletConfiguration") {
    return findings.add(Severity::error, {&object, "kind"},
                        "the kubelet will not start with a drop-in file of this kind",
                        "write KubeletConfiguration, or move the file");
  }
  check_api_version(object, findings);
  remove_unset_fields(object.root, kubelet);
  overlay_fields(Setting::root_of(object), true, kubelet, findings);
}

}  // namespace kfast::node
