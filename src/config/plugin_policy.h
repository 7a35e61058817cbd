#pragma once

#include <string>
#include <vector>

#include "value/tree_builder.h"

namespace kfast {

/// Which credential plugins a kuberc lets a kubeconfig run.
struct PluginPolicy {
  enum class Rule : std::uint8_t { allow_all, deny_all, allowlist };

  Rule rule = Rule::allow_all;
  std::vector<std::string> allowlist;

  /// From the root of a Preference, which may be absent.
  static Parsed<PluginPolicy> read(Value preference);

  /// `command` is a bare name or a clean path.
  [[nodiscard]] bool allows(const std::string& command) const;
};

}  // namespace kfast
