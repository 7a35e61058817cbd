#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "node/root.h"

namespace kfast::node {

/// One line of a sysctl.d file.
struct Sysctl {
  std::string key;                   ///< As a path below /proc/sys; may be a glob pattern.
  std::optional<std::string> value;  ///< None for `-key`, which only shields the key from patterns.
  Place place;

  /// The number that the kernel takes from the value's first word, which may be octal or hexadecimal.
  [[nodiscard]] std::optional<std::int64_t> number() const;
};

using Sysctls = std::vector<Sysctl>;

/// By file name, which is the order in which they are applied.
using SysctlFiles = std::map<std::string, Sysctls>;

/// `vm.swappiness` as `vm/swappiness`.
std::string sysctl_path(std::string_view key);

/// Nothing if the line is malformed. It must be neither empty nor a comment.
std::optional<Sysctl> parse_sysctl(std::string_view line, const Place& place);

/// The files that systemd applies at boot. Malformed lines are reported.
SysctlFiles read_sysctl_files(const Root& root, Findings& findings);

/// /etc/sysctl.conf, which `sysctl --system` applies last and systemd only through a link.
Sysctls read_sysctl_conf(const Root& root);

/// The assignment that decides the value of a key such as `vm.swappiness`, or null.
const Sysctl* deciding_sysctl(const Sysctls& in_order, std::string_view key);

/// What the running kernel has, if the root holds its /proc.
std::optional<Sysctl> running_sysctl(const Root& root, std::string_view key);

}  // namespace kfast::node
