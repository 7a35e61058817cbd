#pragma once

#include <optional>
#include <vector>

#include "node/root.h"

namespace kfast::node {

/// The files that configure the kubelet of a host.
struct InstalledConfiguration {
  HostFile main;
  std::vector<HostFile> drop_ins;  ///< In the order in which the kubelet merges them.
};

/// Looks where kubeadm and EKS keep them.
std::optional<InstalledConfiguration> find_installed_configuration(const Root& root, Findings& findings);

}  // namespace kfast::node
