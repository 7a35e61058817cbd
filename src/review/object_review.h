#pragma once

#include <set>

#include "plan/planner.h"
#include "review/review.h"

namespace kfast::review {

/// What is planned for one target, with what its neighbours need to know of that.
struct ObjectReview {
  PlannedObject planned;
  std::vector<Finding> findings;
  std::shared_ptr<const admission::Charge> charge;
  bool changes_schema = false;
  /// Of a ConfigMap or Secret: those that come, go or change.
  std::set<std::string, std::less<>> changed_keys;
  /// Of anything with `spec.replicas`.
  std::optional<std::int64_t> replicas_before;
  std::optional<std::int64_t> replicas_after;
};

/// With nothing planned for it yet.
PlannedObject planned_object_for(const Target& target);

/// Runs the planner, and describes its change. A pure function.
ObjectReview review_object(const Target& target, PlanInput input, const PlanSettings& settings);

}  // namespace kfast::review
