#pragma once

#include <string>
#include <vector>

#include "kfast/input.h"
#include "node/check.h"

namespace kfast {

struct NodeCheckOptions {
  /// May be empty if there is a root.
  Input input;
  /// A node's file system, or an unpacked image.
  std::string root;
  /// Such as "1.32". Empty means that of a kops Cluster, else 1.34.
  std::string kubernetes_version;
  /// Quantities. Empty means what /proc/meminfo under the root says.
  std::string node_memory;
  std::string node_swap;
  /// The only kops InstanceGroup to check; empty for all.
  std::string instance_group;
  bool warnings_as_errors = false;
};

/// Says what a kubelet would refuse or undo, and how much swap containers get. It only reads.
Result<node::Report> node_check(const NodeCheckOptions& options);

}  // namespace kfast
