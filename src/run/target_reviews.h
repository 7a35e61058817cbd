#pragma once

#include "plan/hooks.h"
#include "review/neighbours.h"
#include "run/cluster_admission.h"

namespace kfast {

/// The plan of each target of an input, against objects that are all at hand.
class TargetReviews {
 public:
  /// What there is of a target now.
  struct Existing {
    Value object;  ///< Absent if there is none.
    /// Set if the object is a manifest of an earlier revision, which may be in another version.
    const Resource* written_as = nullptr;
    HookStart start = HookStart::apply;
  };

  /// With `leaves_values_open`, an object with encrypted values or placeholders is compared but not judged.
  TargetReviews(Session& session, const Graph& graph, const PlanSettings& settings,
                bool leaves_values_open = false);

  /// Plans the targets that are still open, on all cores. `existing` is by target, and must outlive this.
  /// Their schemas must be at hand.
  void plan(std::span<const Existing> existing, ClusterAdmission& admission);

  [[nodiscard]] std::span<const review::ReviewedTarget> planned() const { return planned_; }
  /// An error refuses the target.
  void add(const Target& target, Finding finding);

  /// Says what is planned for each target, and hands its findings to the outcomes. Those that are refused
  /// fail.
  std::vector<review::PlannedObject> finish();

 private:
  void plan_on_all_cores(const Targets& targets, std::span<const Existing> existing,
                         const ClusterAdmission& admission);
  [[nodiscard]] review::ObjectReview plan_one(const Target& target, const Existing& existing,
                                              const ClusterAdmission& admission) const;

  Session& session_;
  Targets in_order_;
  const PlanSettings& settings_;
  bool leaves_values_open_;
  std::vector<const KindSchema*> schemas_;     // By target.
  std::vector<review::ObjectReview> reviews_;  // The same.
  std::vector<review::ReviewedTarget> planned_;
};

}  // namespace kfast
