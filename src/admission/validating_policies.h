#pragma once

#include "admission/policies.h"
#include "validate/field.h"

namespace kfast::admission {

/// ValidatingAdmissionPolicies with their bindings and parameters. The Settings must outlive it.
class ValidatingPolicies {
 public:
  explicit ValidatingPolicies(const Settings& settings, const Release& /*release*/ = {})
      : settings_(settings), index_(settings, kValidatingPolicy, kValidatingBinding) {}

  [[nodiscard]] bool empty() const { return index_.empty(); }
  /// If not, `check` finds nothing, and the object needs no defaults for it.
  [[nodiscard]] bool may_match(const Resource& resource) const {
    return !index_.candidates(resource).empty();
  }
  void check(const Request& request, const Field& object) const;

 private:
  const Settings& settings_;
  PolicyIndex index_;
};

}  // namespace kfast::admission
