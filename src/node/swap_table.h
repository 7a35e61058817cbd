#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kfast/finding.h"

namespace kfast::node {

struct SwapLimit {
  std::optional<std::int64_t> bytes;  ///< None if there is no limit.
  std::string reason;                 ///< Why it is 0 or none.
};

struct SwapRow {
  Location location;
  std::string kind;
  std::string namespace_name;
  std::string name;
  std::string container;
  std::string role;  ///< regular, init, sidecar or ephemeral.
  std::string qos_class;
  std::int64_t memory_request = 0;
  SwapLimit limit;
};

/// The swap of every container on one sort of node.
struct SwapTable {
  /// The kubelets that hand out swap in this way. With none, LimitedSwap is assumed.
  std::vector<std::string> kubelets;
  int minor = 0;
  std::int64_t node_memory = 0;
  std::int64_t node_swap = 0;
  std::vector<SwapRow> rows;
};

}  // namespace kfast::node
