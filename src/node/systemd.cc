#include "node/systemd.h"

#include <array>
#include <set>

#include "base/text.h"

namespace kfast::node {
namespace {

// An earlier one outranks a later one. `systemctl set-property` writes to the first two.
constexpr std::array<std::string_view, 7> kUnitFolders = {
    "/etc/systemd/system.control", "/run/systemd/system.control",   "/etc/systemd/system",
    "/run/systemd/system",         "/usr/local/lib/systemd/system", "/usr/lib/systemd/system",
    "/lib/systemd/system"};

std::vector<HostFile> files_of_unit(const Root& root, std::string_view unit) {
  std::vector<HostFile> files;
  std::vector<std::string> drop_in_folders;
  for (const std::string_view folder : kUnitFolders) {
    const std::string path = fmt::format("{}/{}", folder, unit);
    drop_in_folders.push_back(path + ".d");
    if (!files.empty()) continue;
    if (std::optional<HostFile> file = root.read(path)) files.push_back(std::move(*file));
  }
  for (const auto& [name, path] : root.drop_ins(drop_in_folders)) {
    if (std::optional<HostFile> file = root.read(path)) files.push_back(std::move(*file));
  }
  return files;
}

}  // namespace

bool has_units(const Root& root) {
  return std::ranges::any_of(kUnitFolders, [&](std::string_view folder) { return root.has(folder); });
}

std::vector<Directive> read_directive(const Root& root, std::string_view unit, std::string_view section,
                                      std::string_view key) {
  const std::string heading = fmt::format("[{}]", section);
  std::vector<Directive> directives;
  for (const HostFile& file : files_of_unit(root, unit)) {
    bool is_in_section = false;
    for (const HostFile::Line& line : file.lines()) {
      if (line.text.starts_with('[')) is_in_section = line.text == heading;
      const auto [name, value] = cut(line.text, '=');
      if (!is_in_section || trim(name) != key) continue;
      directives.push_back({std::string(trim(value)), line.place});
      if (trim(value).empty()) directives.clear();
    }
  }
  return directives;
}

std::vector<std::string> enabled_swap_units(const Root& root) {
  std::set<std::string> units;
  for (const std::string_view folder : kUnitFolders) {
    for (const std::string_view wishes :
         {"swap.target.wants", "swap.target.requires", "multi-user.target.wants"}) {
      for (const std::string& name : root.list(fmt::format("{}/{}", folder, wishes))) {
        if (name.ends_with(".swap")) units.insert(name);
      }
    }
  }
  return {units.begin(), units.end()};
}

}  // namespace kfast::node
