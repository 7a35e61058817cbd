#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "manifest/reader.h"
#include "node/swap_table.h"
#include "offline/verdicts.h"

namespace kfast::node {

/// What the user says about the node, beside the manifests.
struct Target {
  std::string root;            ///< Empty if there is none.
  std::string instance_group;  ///< The only kops group to check; empty for all.
  std::optional<int> minor;
  std::optional<std::int64_t> memory;  ///< In bytes.
  std::optional<std::int64_t> swap;
  bool warnings_as_errors = false;
};

struct Report {
  /// One for each object and each fault in the input, in order, and then one for the host.
  Verdicts verdicts;
  std::vector<SwapTable> swap_tables;
};

/// Fails only if the check cannot be made at all.
Result<Report> check(Manifests manifests, const Target& target);

}  // namespace kfast::node
