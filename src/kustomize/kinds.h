#pragma once

#include <array>
#include <string>
#include <string_view>

#include "value/value.h"

// What kustomize knows about kinds. That is Kubernetes 1.21, whatever the cluster runs.
namespace kfast::kustomize {

/// In a selector, an empty part matches anything.
struct Gvk {
  std::string_view group;
  std::string_view version;
  std::string_view kind;

  static Gvk of(std::string_view api_version, std::string_view kind);
  /// From the fields `group`, `version` and `kind`.
  static Gvk of(Value fields) {
    return {fields["group"].text(), fields["version"].text(), fields["kind"].text()};
  }

  [[nodiscard]] bool selects(const Gvk& other) const {
    return (kind.empty() || kind == other.kind) && (group.empty() || group == other.group) &&
           (version.empty() || version == other.version);
  }
  /// The text by which kinds of the same rank are sorted.
  [[nodiscard]] std::string sort_text() const;

  bool operator==(const Gvk&) const = default;
};

bool is_cluster_scoped(std::string_view api_version, std::string_view kind);

/// Negative for the kinds that come first in the output, positive for the last, else 0.
int default_rank(std::string_view kind);

/// The way to each list of a kind that is merged item by item. A list has its merge keys under `$keys`,
/// beside the rules for its items. Absent for an unknown kind.
Value merge_rules(std::string_view api_version, std::string_view kind);

}  // namespace kfast::kustomize
