#pragma once

#include <vector>

#include "admission/policies.h"
#include "validate/field.h"

namespace kfast::admission {

/// MutatingAdmissionPolicies with their bindings and parameters. The Settings must outlive it.
class MutatingPolicies {
 public:
  explicit MutatingPolicies(const Settings& settings, const Release& /*release*/ = {})
      : settings_(settings), index_(settings, kMutatingPolicy, kMutatingBinding) {}

  [[nodiscard]] bool empty() const { return index_.empty(); }
  [[nodiscard]] bool may_match(const Resource& resource) const {
    return !index_.candidates(resource).empty();
  }

  /// The very same value if no policy changes it. Otherwise the server runs its other mutating steps again.
  /// Adds an error to `problems` for a policy that fails, and a note for one that cannot be computed. It then
  /// sets `is_in_doubt`, since the server's object may differ from the result.
  Value mutate(Arena& arena, const Request& request, Value object, std::vector<Problem>& problems,
               bool& is_in_doubt) const;

 private:
  const Settings& settings_;
  PolicyIndex index_;
};

}  // namespace kfast::admission
