#pragma once

#include <map>
#include <string>

#include "run/caller.h"

namespace kfast {

struct DiffOptions : ApplyOptions {
  bool shows_managed_fields = false;
  bool shows_secrets = false;
  /// Also give the objects that would not change, as an external diff program expects.
  bool keeps_equal = false;
};

/// An object as YAML, before and after an apply; empty where it does not exist. Secrets are masked unless
/// `shows_secrets`.
struct Comparison {
  std::string live;
  std::string merged;
};

/// By kubectl's file name, `[group.]version.Kind.namespace.name`.
using Comparisons = std::map<std::string, Comparison>;

/// Leaves `comparisons` empty if anything fails.
RunSummary diff_objects(const Caller& caller, const DiffOptions& options, Comparisons& comparisons);

}  // namespace kfast
