#include <array>

#include "base/quantity.h"
#include "base/spelling.h"
#include "base/text.h"
#include "base/time.h"
#include "node/rules.h"

namespace kfast::node {
namespace {

constexpr std::string_view kMemorySignal = "memory.available";

// The first five have a default.
constexpr std::size_t kSignalsWithDefault = 5;
constexpr std::array<std::string_view, 9> kSignals = {kMemorySignal,
                                                      "nodefs.available",
                                                      "nodefs.inodesFree",
                                                      "imagefs.available",
                                                      "imagefs.inodesFree",
                                                      "containerfs.available",
                                                      "containerfs.inodesFree",
                                                      "pid.available",
                                                      "allocatableMemory.available"};

struct Amount {
  double number = 0;
  bool is_percentage = false;
};

std::optional<Amount> parse_amount(std::string_view text) {
  const bool is_percentage = text.ends_with('%');
  if (is_percentage) text.remove_suffix(1);
  const std::optional<Quantity> quantity = Quantity::parse(text);
  if (!quantity || text.empty()) return std::nullopt;
  const double number = quantity->to_double();
  const bool fits = is_percentage ? !is_letter(text.back()) && number >= 0 && number <= 100 : number > 0;
  return fits ? std::optional(Amount{number, is_percentage}) : std::nullopt;
}

bool is_turned_off(const Threshold& threshold) { return is_one_of(threshold.amount, {"0%", "100%"}); }

bool check_signal(const Threshold& entry, Findings& findings) {
  if (std::ranges::count(kSignals, entry.signal) > 0) return true;
  const std::string hint = did_you_mean(entry.signal, kSignals);
  findings.add(
      Severity::error, entry.place,
      fmt::format("the kubelet will not start: {} is not an eviction signal", in_quotes(entry.signal)),
      hint.empty() ? "use one of " + join(kSignals, ", ") : hint);
  return false;
}

void check_threshold(const Threshold& threshold, Findings& findings) {
  if (check_signal(threshold, findings) && !parse_amount(threshold.amount)) {
    findings.add(
        Severity::error, threshold.place,
        fmt::format("the kubelet will not start: {} is neither a quantity above 0 nor a percentage up to 100",
                    in_quotes(threshold.amount)),
        "write it as in 100Mi or 10%; 0% turns the signal off");
  }
}

bool names_signal(const std::vector<Threshold>& thresholds, std::string_view signal) {
  return std::ranges::count(thresholds, signal, &Threshold::signal) > 0;
}

void check_grace_periods(const Kubelet& kubelet, Findings& findings) {
  for (const Threshold& period : kubelet.grace_periods) {
    const std::optional<std::chrono::nanoseconds> duration = parse_duration(period.amount);
    if (!check_signal(period, findings) || (duration && duration->count() >= 0)) continue;
    findings.add(Severity::error, period.place,
                 fmt::format("the kubelet will not start: {} is not a duration of 0 or more",
                             in_quotes(period.amount)),
                 "write it as in 30s or 1m30s");
  }
  for (const Threshold& soft : kubelet.soft_thresholds) {
    const bool is_known = std::ranges::count(kSignals, soft.signal) > 0;
    if (!is_known || is_turned_off(soft) || names_signal(kubelet.grace_periods, soft.signal)) continue;
    findings.add(
        Severity::error, soft.place,
        fmt::format("the kubelet will not start: the soft threshold for {} has no grace period", soft.signal),
        fmt::format("add {}{}1m to evictionSoftGracePeriod", soft.signal, kubelet.is_kops ? "=" : ": "));
  }
}

bool keeps_default_thresholds(const Kubelet& kubelet) {
  return !kubelet.eviction_hard.is_set() ||
         (kubelet.minor >= 33 && kubelet.merge_default_eviction.flag(false));
}

void check_dropped_signals(const Kubelet& kubelet, Findings& findings) {
  if (keeps_default_thresholds(kubelet)) return;
  std::vector<std::string_view> dropped;
  for (const std::string_view signal : std::span(kSignals).first(kSignalsWithDefault)) {
    if (!names_signal(kubelet.hard_thresholds, signal)) dropped.push_back(signal);
  }
  if (dropped.empty()) return;
  // Older kubelets have no default for this one, and the kubelet's reference does not list it.
  const bool is_minor_loss = dropped.size() == 1 && dropped[0] == "imagefs.inodesFree";
  const std::string_view other_way = kubelet.is_kops ? ""
                                     : kubelet.minor >= 33
                                         ? ", or set mergeDefaultEvictionSettings: true"
                                         : "; mergeDefaultEvictionSettings works only from 1.33";
  findings.add(
      is_minor_loss ? Severity::note : Severity::warning, kubelet.eviction_hard.place,
      fmt::format(
          "this replaces all the defaults, so the threshold is zero and no pod will be evicted for {}",
          join(dropped, ", ")),
      fmt::format("list every signal{}", other_way));
}

// The kernel swaps in earnest only as free memory nears vm.min_free_kbytes.
void check_room_to_swap(const Node& node, const Threshold& threshold, Findings& findings) {
  constexpr std::string_view kReserve = "vm.min_free_kbytes";
  const std::optional<Amount> amount = parse_amount(threshold.amount);
  if (threshold.signal != kMemorySignal || !amount || is_turned_off(threshold)) return;
  const Sysctls sysctls = node.sysctls();
  std::optional<Sysctl> reserve =
      node.host == nullptr ? std::nullopt : running_sysctl(node.host->root, kReserve);
  if (const Sysctl* configured = deciding_sysctl(sysctls, kReserve)) reserve = *configured;
  const std::optional<std::int64_t> kibibytes = reserve ? reserve->number() : std::nullopt;
  constexpr std::string_view kQuestion = "whether pods are evicted before they can swap";
  if (!reserve || !kibibytes) {
    return findings.not_checked(threshold.place, fmt::format("{}, as {} is unknown", kQuestion, kReserve),
                                node.kubelet.is_kops
                                    ? "set it in sysctlParameters, or give a node's files with --root"
                                    : "give a running node's files with --root, or set it in sysctl.d");
  }
  if (amount->is_percentage && !node.memory) {
    return findings.not_checked(threshold.place,
                                fmt::format("{}, as the node's memory is unknown", kQuestion),
                                "give --node-memory and --node-swap");
  }
  const double bytes =
      amount->number * (amount->is_percentage ? static_cast<double>(node.memory.value_or(0)) / 100 : 1);
  if (bytes < static_cast<double>(*kibibytes) * 1024) return;
  findings.add(
      Severity::warning, threshold.place,
      fmt::format("pods will be evicted before the kernel swaps: the {} threshold of {} is not below {}, "
                  "which is {}Ki at {}",
                  kMemorySignal, threshold.amount, kReserve, *kibibytes, reserve->place.where()),
      fmt::format("set the threshold a little below {}Ki, or raise {}", *kibibytes, kReserve));
}

}  // namespace

void check_eviction(const Node& node, Findings& findings) {
  const Kubelet& kubelet = node.kubelet;
  std::vector<Threshold> thresholds = kubelet.hard_thresholds;
  if (keeps_default_thresholds(kubelet) && !names_signal(thresholds, kMemorySignal)) {
    thresholds.push_back({kMemorySignal, "100Mi", kubelet.home["evictionHard"].place});
  }
  thresholds.insert(thresholds.end(), kubelet.soft_thresholds.begin(), kubelet.soft_thresholds.end());
  for (const Threshold& threshold : thresholds) {
    check_threshold(threshold, findings);
    if (kubelet.lets_pods_swap()) check_room_to_swap(node, threshold, findings);
  }
  check_grace_periods(kubelet, findings);
  check_dropped_signals(kubelet, findings);
}

}  // namespace kfast::node
