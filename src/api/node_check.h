#pragma once

#include <string>
#include <vector>

#include "kfast/validate.h"
#include "node/swap_table.h"

namespace kfast {

struct NodeCheckOptions {
  /// May be empty if there is a root.
  Input input;
  /// A node's file system, or an unpacked image.
  std::string root;
  /// Such as "1.32". Empty means that of a kops Cluster, else the newest that is built in.
  std::string kubernetes_version;
  /// Quantities. Empty means what /proc/meminfo under the root says.
  std::string node_memory;
  std::string node_swap;
  /// The only kops InstanceGroup to check; empty for all.
  std::string instance_group;
  bool warnings_as_errors = false;
};

struct NodeCheckResult {
  std::vector<Verdict> verdicts;
  std::vector<node::SwapTable> swap_tables;
  ValidateSummary summary;
};

/// Says what a kubelet would refuse or undo, and how much swap containers get. It only reads.
NodeCheckResult node_check(const NodeCheckOptions& options);

}  // namespace kfast
