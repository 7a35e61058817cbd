#include "node/installed.h"

#include "base/text.h"

namespace kfast::node {
namespace {

constexpr std::string_view kEksConfiguration = "/etc/kubernetes/kubelet/config.json";

// The kubelet's unit, and the files that kubeadm's and EKS's units take more flags from.
std::vector<std::string> files_with_flags(const Root& root) {
  std::vector<std::string> paths = {"/usr/lib/systemd/system/kubelet.service",
                                    "/etc/systemd/system/kubelet.service"};
  for (const auto& [name, path] :
       root.drop_ins({"/etc/systemd/system/kubelet.service.d", "/usr/lib/systemd/system/kubelet.service.d"}))
    paths.push_back(path);
  paths.insert(paths.end(), {"/var/lib/kubelet/kubeadm-flags.env", "/etc/eks/kubelet/environment",
                             "/etc/default/kubelet", "/etc/sysconfig/kubelet"});
  return paths;
}

// The value of the last --config-dir.
std::optional<std::string> configured_drop_in_folder(const Root& root) {
  constexpr std::string_view kFlag = "--config-dir";
  std::optional<std::string> folder;
  for (const std::string& path : files_with_flags(root)) {
    const HostFile file = root.read(path).value_or(HostFile());
    for (const HostFile::Line& line : file.lines()) {
      const std::size_t flag = line.text.rfind(kFlag);
      if (flag == std::string_view::npos) continue;
      std::string_view value = line.text.substr(flag + kFlag.size());
      value.remove_prefix(std::min(value.find_first_not_of("= \t\"'"), value.size()));
      if (value.starts_with('/')) folder = std::string(value.substr(0, value.find_first_of(" \t\"'\\")));
    }
  }
  return folder;
}

// The kubelet descends into folders, but not through links.
void add_drop_ins(const Root& root, const std::string& folder, std::vector<HostFile>& files) {
  for (const std::string& name : root.list(folder)) {
    const std::string path = fmt::format("{}/{}", folder, name);
    if (root.is_folder(path)) {
      if (root.resolve(path) == path) add_drop_ins(root, path, files);
    } else if (name.ends_with(".conf")) {
      if (std::optional<HostFile> file = root.read(path)) files.push_back(std::move(*file));
    }
  }
}

}  // namespace

std::optional<InstalledConfiguration> find_installed_configuration(const Root& root, Findings& findings) {
  for (const std::string_view path : {std::string_view("/var/lib/kubelet/config.yaml"), kEksConfiguration,
                                      std::string_view("/etc/kubernetes/kubelet/kubelet-config.json")}) {
    std::optional<HostFile> file = root.read(path);
    if (!file) continue;
    InstalledConfiguration installed{std::move(*file)};
    std::optional<std::string> folder = configured_drop_in_folder(root);
    // EKS writes its flags only at boot, so an image does not show them.
    if (!folder && path == kEksConfiguration) folder = fmt::format("{}.d", path);
    if (folder) add_drop_ins(root, root.resolve(*folder).value_or(*folder), installed.drop_ins);
    findings.not_checked(root.place(path), "the kubelet's flags, which outrank this file");
    return installed;
  }
  return std::nullopt;
}

}  // namespace kfast::node
