#pragma once

#include <optional>
#include <span>
#include <vector>

#include "node/kubelet.h"

namespace kfast::node {

/// Whether it is a Cluster or an InstanceGroup of kops.
bool is_kops_object(const Object& object);

struct KopsKubelets {
  /// One for each InstanceGroup that runs a kubelet, and for each role of a Cluster that has no group in the
  /// input.
  std::vector<Kubelet> kubelets;
  /// The release of the first Cluster, for the rest of the input.
  std::optional<int> minor;
};

/// Works out what kops would give each group, and reports what kops itself refuses or drops.
/// `chosen_minor` outranks the version of every Cluster.
KopsKubelets read_kops(std::span<const Object> objects, std::optional<int> chosen_minor, Findings& findings);

}  // namespace kfast::node
