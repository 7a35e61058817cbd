#include "node/host.h"

#include "base/text.h"
#include "node/systemd.h"

namespace kfast::node {
namespace {

std::optional<std::vector<SwapArea>> read_running_swap(const Root& root) {
  const std::optional<HostFile> file = root.read("/proc/swaps");
  if (!file) return std::nullopt;
  std::vector<SwapArea> areas;
  for (const HostFile::Line& line : file->lines())
    areas.push_back({std::string(words_of(line.text)[0]), line.place});
  // The first line holds the headings.
  if (!areas.empty()) areas.erase(areas.begin());
  return areas;
}

std::vector<SwapArea> read_boot_swap(const Root& root, Findings& findings) {
  std::vector<SwapArea> areas;
  // Masking this target is a common way to keep swap off.
  if (root.resolve("/etc/systemd/system/swap.target") == "/dev/null") return areas;
  const HostFile fstab = root.read("/etc/fstab").value_or(HostFile());
  for (const HostFile::Line& line : fstab.lines()) {
    const std::vector<std::string_view> words = words_of(line.text);
    if (words.size() < 3) {
      findings.not_checked(line.place, "this line, which lacks a device, a mount point or a type");
      continue;
    }
    const bool is_manual = words.size() > 3 && contains(fmt::format(",{},", words[3]), ",noauto,");
    if (words[2] == "swap" && !is_manual) areas.push_back({std::string(words[0]), line.place});
  }
  for (const std::string& unit : enabled_swap_units(root)) {
    const std::vector<Directive> what = read_directive(root, unit, "Swap", "What");
    if (!what.empty()) areas.push_back({what.back().value, what.back().place});
  }
  return areas;
}

std::optional<Place> find_cgroup_v1(const Root& root) {
  if (!root.list("/sys/fs/cgroup").empty()) return root.place("/sys/fs/cgroup");
  for (const std::string_view path : {"/proc/cmdline", "/etc/kernel/cmdline", "/etc/default/grub"}) {
    const HostFile file = root.read(path).value_or(HostFile());
    for (const HostFile::Line& line : file.lines()) {
      for (const std::string_view off : {"0", "false", "no", "off"}) {
        if (contains(line.text, fmt::format("systemd.unified_cgroup_hierarchy={}", off))) return line.place;
      }
    }
  }
  return std::nullopt;
}

std::optional<std::int64_t> meminfo_bytes(const HostFile& meminfo, std::string_view name,
                                          Findings& findings) {
  for (const HostFile::Line& line : meminfo.lines()) {
    const auto [key, rest] = cut(line.text, ':');
    if (key != name) continue;
    const std::vector<std::string_view> words = words_of(rest);
    const std::int64_t kibibytes =
        words.size() == 2 && words[1] == "kB" ? parse_integer(words[0]).value_or(-1) : -1;
    if (kibibytes >= 0 && kibibytes <= INT64_MAX / 1024) return kibibytes * 1024;
    findings.add(Severity::error, line.place, fmt::format("{} is not a number of kB", name),
                 "copy the file from the node again");
  }
  return std::nullopt;
}

}  // namespace

Host read_host(const Root& root, Findings& findings) {
  const bool is_cgroup_v2 = root.has("/sys/fs/cgroup/cgroup.controllers");
  const HostFile meminfo = root.read("/proc/meminfo").value_or(HostFile());
  return {.root = root,
          .running_swap = read_running_swap(root),
          .boot_swap = read_boot_swap(root, findings),
          .is_cgroup_v2 = is_cgroup_v2,
          .cgroup_v1 = is_cgroup_v2 ? std::nullopt : find_cgroup_v1(root),
          .memory = meminfo_bytes(meminfo, "MemTotal", findings),
          .swap = meminfo_bytes(meminfo, "SwapTotal", findings),
          .sysctl_files = read_sysctl_files(root, findings),
          .sysctl_conf = read_sysctl_conf(root)};
}

}  // namespace kfast::node
