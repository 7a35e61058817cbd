#include "base/text.h"
#include "node/encryption.h"
#include "node/rules.h"
#include "node/systemd.h"

namespace kfast::node {
namespace {

constexpr std::string_view kSystemSliceDropIns = "/etc/systemd/system/system.slice.d";

void check_encryption(const Root& root, const std::vector<SwapArea>& areas, Findings& findings) {
  const Storage storage(root);
  for (const SwapArea& area : areas) {
    const Protection protection = storage.protection_of(area.path);
    if (protection == Protection::plain) {
      findings.add(
          Severity::warning, area.place,
          fmt::format(
              "the swap on {} does not look encrypted, so the memory of pods can reach the disk in the clear",
              in_quotes(area.path)),
          "swap to a device from /etc/crypttab, unless the disk is encrypted outside the node");
    } else if (protection == Protection::unknown) {
      findings.not_checked(
          area.place,
          fmt::format("whether the swap on {} is encrypted, as the files do not show the disk under it",
                      in_quotes(area.path)));
    }
  }
}

using KernelVersion = std::pair<std::int64_t, std::int64_t>;

// 0.0 if it is none.
KernelVersion parse_kernel_version(std::string_view release) {
  const auto [first, rest] = cut(release, '.');
  const auto major = parse_integer(first);
  const auto minor = parse_integer(rest.substr(0, rest.find_first_not_of("0123456789")));
  if (!major || !minor) return {};
  return {*major, *minor};
}

void check_kernel_version(const Root& root, Findings& findings) {
  constexpr std::string_view kRelease = "/proc/sys/kernel/osrelease";
  KernelVersion version;
  Place place = root.place(kRelease);
  if (const std::optional<HostFile> file = root.read(kRelease)) {
    version = parse_kernel_version(trim(file->text));
    place = file->first_line();
  } else {
    // An image boots the newest kernel that it holds.
    for (const std::string_view folder : {"/usr/lib/modules", "/lib/modules"}) {
      for (const std::string& release : root.list(folder)) {
        if (parse_kernel_version(release) <= version) continue;
        version = parse_kernel_version(release);
        place = root.place(fmt::format("{}/{}", folder, release));
      }
    }
  }
  if (version == KernelVersion()) {
    findings.not_checked(place, "whether the kernel has tmpfs noswap, as its version does not show");
  } else if (version < KernelVersion(6, 4)) {
    findings.add(
        Severity::warning, place,
        fmt::format("Linux {}.{} lacks the tmpfs option noswap unless it was backported, so Secrets and "
                    "memory-backed volumes can be written to swap",
                    version.first, version.second),
        "use Linux 6.4 or later");
  }
}

bool is_zero_size(std::string_view size) {
  return size.starts_with('0') && size.find_first_not_of("0BKMGT%") == std::string_view::npos;
}

// A setting of system.slice, which shows in the running cgroup or else in systemd's files.
struct SliceAdvice {
  std::string_view cgroup_file;
  std::string_view directive;
  std::string_view example;
  bool (*is_good)(std::string_view value);
  std::string_view question;
  std::string_view risk;
};

constexpr SliceAdvice kNoSystemSwap = {
    "memory.swap.max",
    "MemorySwapMax",
    "0",
    is_zero_size,
    "whether system daemons may swap",
    "system daemons may swap, so the kubelet and the container runtime can stall when memory runs short"};

constexpr SliceAdvice kSystemIoPriority = {
    "io.latency",
    "IODeviceLatencyTargetSec",
    "DEVICE 50ms",
    [](std::string_view value) { return !value.empty(); },
    "whether system daemons have I/O priority",
    "system daemons have no I/O priority, so pods that swap can starve them of the disk"};

void check_system_slice(const Root& root, const SliceAdvice& advice, Findings& findings) {
  const std::string path = fmt::format("/sys/fs/cgroup/system.slice/{}", advice.cgroup_file);
  const std::vector<Directive> directives = read_directive(root, "system.slice", "Slice", advice.directive);
  std::optional<Directive> found;
  if (const std::optional<HostFile> running = root.read(path)) {
    found = {std::string(trim(running->text)), running->first_line()};
  } else if (!directives.empty()) {
    found = directives.back();
  } else if (has_units(root)) {
    found = {"", root.place(kSystemSliceDropIns)};
  }
  if (!found) {
    findings.not_checked(
        root.place(path),
        fmt::format("{}, as neither this file nor systemd's units are there", advice.question));
  } else if (!advice.is_good(found->value)) {
    findings.add(Severity::warning, found->place, advice.risk,
                 fmt::format("set {}={} under [Slice] in a file in {}, and reload systemd", advice.directive,
                             advice.example, kSystemSliceDropIns));
  }
}

}  // namespace

void check_host(const Host& host, bool expects_swap, Findings& findings) {
  const Root& root = host.root;
  const std::vector<SwapArea>& areas = host.swap_at_start().empty() ? host.boot_swap : host.swap_at_start();
  if (!host.running_swap && areas.empty()) {
    findings.not_checked(
        root.place("/proc/swaps"),
        "whether swap is on; neither fstab nor a unit turns it on, but a script at boot still could");
  }
  if (!host.is_cgroup_v2 && !host.cgroup_v1) {
    findings.not_checked(root.place("/sys/fs/cgroup"),
                         "the cgroup version, which shows only on a running node");
  }
  if (areas.empty() && !expects_swap) return;
  check_encryption(root, areas, findings);
  check_kernel_version(root, findings);
  if (host.cgroup_v1) return;
  if (root.has("/sys/fs/cgroup/system.slice/memory.max") &&
      !root.has("/sys/fs/cgroup/system.slice/memory.swap.max")) {
    findings.add(Severity::warning, root.place("/sys/fs/cgroup/system.slice"),
                 "cgroups here do not account for swap, so the kubelet will set no swap limit and any "
                 "process may swap",
                 "boot with swapaccount=1, or use a kernel that is built with swap accounting");
  } else {
    check_system_slice(root, kNoSystemSwap, findings);
  }
  check_system_slice(root, kSystemIoPriority, findings);
}

}  // namespace kfast::node
