#include "node/sysctl.h"

#include <fnmatch.h>

#include <cstdlib>

#include "base/text.h"

namespace kfast::node {

std::optional<std::int64_t> Sysctl::number() const {
  if (!value) return std::nullopt;
  const std::string word = value->substr(0, value->find_first_of(" \t"));
  char* end = nullptr;
  const std::int64_t parsed = std::strtoll(word.c_str(), &end, 0);
  if (word.empty() || word[0] == '+' || end != word.data() + word.size()) return std::nullopt;
  return parsed;
}

std::string sysctl_path(std::string_view key) {
  std::string path(key);
  const std::size_t first_separator = path.find_first_of("./");
  if (first_separator != std::string::npos && path[first_separator] == '.') {
    for (char& c : path) c = c == '.' ? '/' : c == '/' ? '.' : c;
  }
  std::vector<std::string_view> steps = split(path, '/');
  std::erase_if(steps, [](std::string_view step) { return step.empty() || step == "."; });
  return join(steps, "/");
}

std::optional<Sysctl> parse_sysctl(std::string_view line, const Place& place) {
  const auto [before, after] = cut(trim(line), '=');
  const bool has_dash = before.starts_with('-');
  Sysctl sysctl{sysctl_path(trim(before.substr(has_dash ? 1 : 0))), std::nullopt, place};
  if (contains(line, "=")) sysctl.value = trim(after);
  if (sysctl.key.empty() || (!sysctl.value && !has_dash)) return std::nullopt;
  return sysctl;
}

SysctlFiles read_sysctl_files(const Root& root, Findings& findings) {
  constexpr int kMostFaultsPerFile = 20;
  SysctlFiles files;
  for (const auto& [name, path] : root.drop_ins({"/etc/sysctl.d", "/run/sysctl.d", "/usr/local/lib/sysctl.d",
                                                 "/usr/lib/sysctl.d", "/lib/sysctl.d"})) {
    const std::optional<HostFile> file = root.read(path);
    if (!file) continue;
    int faults = 0;
    for (const HostFile::Line& line : file->lines()) {
      if (std::optional<Sysctl> sysctl = parse_sysctl(line.text, line.place)) {
        files[name].push_back(std::move(*sysctl));
      } else if (++faults <= kMostFaultsPerFile) {
        findings.add(Severity::error, line.place, "this line is not an assignment, so systemd will skip it",
                     "write key = value, or start a comment with #");
      }
    }
  }
  return files;
}

Sysctls read_sysctl_conf(const Root& root) {
  Sysctls sysctls;
  const HostFile file = root.read("/etc/sysctl.conf").value_or(HostFile());
  for (const HostFile::Line& line : file.lines()) {
    if (std::optional<Sysctl> sysctl = parse_sysctl(line.text, line.place))
      sysctls.push_back(std::move(*sysctl));
  }
  return sysctls;
}

const Sysctl* deciding_sysctl(const Sysctls& in_order, std::string_view key) {
  const std::string path = sysctl_path(key);
  const Sysctl* by_name = nullptr;
  // systemd keeps one entry for each pattern, and moves it to the end only when its value changes.
  std::map<std::string_view, const Sysctl*> patterns;
  for (const Sysctl& sysctl : in_order) {
    if (sysctl.key == path) {
      by_name = &sysctl;
    } else if (fnmatch(sysctl.key.c_str(), path.c_str(), FNM_PATHNAME) == 0) {
      const Sysctl*& entry = patterns[sysctl.key];
      if (entry == nullptr || entry->value != sysctl.value) entry = &sysctl;
    }
  }
  if (by_name != nullptr) return by_name->value ? by_name : nullptr;
  const Sysctl* last = nullptr;
  for (const auto& [pattern, sysctl] : patterns) {
    if (sysctl->value && (last == nullptr || sysctl > last)) last = sysctl;
  }
  return last;
}

std::optional<Sysctl> running_sysctl(const Root& root, std::string_view key) {
  const std::string path = sysctl_path(key);
  const std::optional<HostFile> file = root.read("/proc/sys/" + path);
  if (!file || trim(file->text).empty()) return std::nullopt;
  return Sysctl{path, std::string(trim(file->text)), file->first_line()};
}

}  // namespace kfast::node
