#include <array>

#include "base/text.h"
#include "node/rules.h"

namespace kfast::node {
namespace {

constexpr const char* kKopsSysctlFile = "99-k8s-general.conf";

struct Tunable {
  std::string_view key;
  std::int64_t wanted = 0;
  bool is_stock_value = true;  // kops sets the others itself.
};

constexpr std::array<Tunable, 6> kTunables = {{
    {"vm.overcommit_memory", 1, false},
    {"vm.panic_on_oom", 0},
    {"kernel.panic", 10, false},
    {"kernel.panic_on_oops", 1, false},
    {"kernel.keys.root_maxkeys", 1'000'000},
    {"kernel.keys.root_maxbytes", 25'000'000},
}};

class TunableCheck {
 public:
  TunableCheck(const Node& node, const Tunable& tunable, Findings& findings)
      : node_(node), kubelet_(node.kubelet), tunable_(tunable), findings_(findings) {}

  void run(const Sysctls& sysctls) {
    const Sysctl* deciding = deciding_sysctl(sysctls, tunable_.key);
    if (deciding != nullptr && deciding->number() != tunable_.wanted) return report_conflict(*deciding);
    if (deciding != nullptr && words_of(deciding->value.value_or("")).size() > 1) {
      findings_.add(Severity::warning, deciding->place,
                    fmt::format("what follows the number is part of the value of {}, so setting it may fail",
                                tunable_.key),
                    "put a comment on a line of its own");
    }
    if (node_.host == nullptr) return;
    if (!kubelet_.is_kops) check_unlinked_conf();
    // The running values of a host that kops has not set up yet say nothing about its node.
    const bool is_set_up = !kubelet_.is_kops || node_.host->sysctl_files.contains(kKopsSysctlFile);
    if (kubelet_.protects_kernel() && is_set_up) check_kernel(deciding != nullptr);
  }

 private:
  [[nodiscard]] std::string protection() const {
    const Setting& protect = kubelet_.protect_kernel_defaults;
    return protect.is_set() ? "protectKernelDefaults is true at " + protect.place.where()
                            : "kops turns protectKernelDefaults on by default";
  }

  [[nodiscard]] std::string mismatch(const Sysctl& sysctl) const {
    const std::string value = sysctl.value.value_or("");
    return fmt::format("{} is {}, but the kubelet wants {}", tunable_.key,
                       parse_integer(value) ? value : in_quotes(value), tunable_.wanted);
  }

  [[nodiscard]] std::string advice_to_add() const {
    return fmt::format("add {} = {} to a file in /etc/sysctl.d", tunable_.key, tunable_.wanted);
  }

  void report_conflict(const Sysctl& sysctl) {
    if (kubelet_.protects_kernel()) {
      findings_.add(Severity::error, sysctl.place,
                    fmt::format("{} and will not start, as {}", mismatch(sysctl), protection()),
                    fmt::format("set it to {}", tunable_.wanted));
    } else {
      findings_.add(Severity::warning, sysctl.place,
                    fmt::format("{} and will overwrite it each time it starts", mismatch(sysctl)),
                    fmt::format("set it to {} or remove the line; no kubelet setting keeps another value",
                                tunable_.wanted));
    }
  }

  void check_unlinked_conf() {
    const Sysctl* sysctl = deciding_sysctl(node_.host->sysctl_conf, tunable_.key);
    if (sysctl == nullptr || sysctl->number() == tunable_.wanted) return;
    findings_.add(
        Severity::note, sysctl->place,
        fmt::format("{}; systemd does not give this line the last word at boot, but sysctl --system does",
                    mismatch(*sysctl)),
        "remove the line");
  }

  void check_kernel(bool is_configured) {
    const std::optional<Sysctl> running = running_sysctl(node_.host->root, tunable_.key);
    if (running && running->number() != tunable_.wanted) {
      findings_.add(
          Severity::error, running->place,
          fmt::format("in the running kernel {} and will not start, as {}", mismatch(*running), protection()),
          (is_configured ? "" : advice_to_add() + ", and ") + "run sysctl --system");
    } else if (is_configured || tunable_.is_stock_value) {
      return;
    } else if (running) {
      findings_.not_checked(
          running->place,
          fmt::format("whether {} keeps its value after a reboot, as no file sets it", tunable_.key),
          advice_to_add());
    } else {
      findings_.add(
          Severity::warning, kubelet_.home["protectKernelDefaults"].place,
          fmt::format("no file sets {}, and a stock kernel has 0, with which the kubelet will not start",
                      tunable_.key),
          advice_to_add());
    }
  }

  const Node& node_;
  const Kubelet& kubelet_;
  const Tunable& tunable_;
  Findings& findings_;
};

}  // namespace

Sysctls Node::sysctls() const {
  SysctlFiles files = host == nullptr ? SysctlFiles() : host->sysctl_files;
  if (kubelet.is_kops) {
    Sysctls written;
    for (const Tunable& tunable : kTunables) {
      if (!tunable.is_stock_value)
        written.push_back({sysctl_path(tunable.key), std::to_string(tunable.wanted)});
    }
    written.insert(written.end(), kubelet.kops_sysctls.begin(), kubelet.kops_sysctls.end());
    files[kKopsSysctlFile] = std::move(written);
  }
  Sysctls all;
  for (const auto& [name, lines] : files) all.insert(all.end(), lines.begin(), lines.end());
  // kops applies its file with `sysctl --system`.
  if (kubelet.is_kops && host != nullptr)
    all.insert(all.end(), host->sysctl_conf.begin(), host->sysctl_conf.end());
  return all;
}

void check_tunables(const Node& node, Findings& findings) {
  const Sysctls sysctls = node.sysctls();
  for (const Tunable& tunable : kTunables) TunableCheck(node, tunable, findings).run(sysctls);
  if (node.host == nullptr && !node.kubelet.is_kops && node.kubelet.protects_kernel()) {
    findings.not_checked(
        node.kubelet.protect_kernel_defaults.place,
        "whether the host has the six kernel values without which this kubelet will not start",
        "give its files with --root");
  }
}

}  // namespace kfast::node
