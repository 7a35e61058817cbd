#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "admission/pod_standards.h"
#include "admission/request.h"

namespace kfast::admission {

/// Holds Pods to the standards that the labels of their Namespace name. The server's own configuration,
/// with its default levels and exemptions, cannot be read and is taken to be empty.
class PodSecurity {
 public:
  explicit PodSecurity(const Settings& settings);

  /// No Namespace names a level. The labels of a new Namespace need `check` even so.
  [[nodiscard]] bool empty() const { return by_namespace_.empty(); }

  /// A Pod gets errors for `enforce`, or else warnings for `warn`. A pod template gets only the warnings,
  /// and a controller's Pod only the errors. A Namespace gets errors for labels that name no standard.
  void check(const Request& request, const Field& object) const;

 private:
  struct Standards {
    const Setting* source;
    PodStandard enforce;
    PodStandard warn;
  };

  [[nodiscard]] const Standards* find(const Request& request) const;

  std::map<std::string_view, std::vector<Standards>> by_namespace_;
};

}  // namespace kfast::admission
