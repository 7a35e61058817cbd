#pragma once

#include "plan/autoscalers.h"
#include "run/pruner.h"
#include "run/target_reviews.h"
#include "verbs/plan_steps.h"

namespace kfast {

/// The plan for a session's input against its cluster, from reads alone. The targets that are not refused
/// stay open.
class ClusterPlan {
 public:
  struct Options {
    const DeployOptions& deploy;
    const PlanSettings& settings;
    bool must_run = false;
    /// What the user may not read is planned as absent, since the caller names all missing rights at once.
    bool may_lack_rights = false;
  };

  /// With a set, the pruner must be open.
  ClusterPlan(Session& session, const Options& options, Surveyor& surveyor, Pruner& pruner)
      : session_(session),
        options_(options),
        surveyor_(surveyor),
        pruner_(pruner),
        existing_(session.targets.size()) {}

  Task<Result<>> make(review::Review& review);

  // What a deploy goes on with.
  /// Whether the deploy is an upgrade.
  [[nodiscard]] bool is_installed() const { return is_installed_; }
  /// Before the run.
  [[nodiscard]] bool was_autoscaled(const Target& target) const {
    return !live_autoscalers_->of(target).empty();
  }
  [[nodiscard]] const Schedule& schedule() const { return schedule_; }
  [[nodiscard]] const std::deque<Target>& outside_dependencies() const { return outside_; }
  [[nodiscard]] Clock::time_point asked_at() const { return asked_at_; }
  /// Nothing if it was not read.
  [[nodiscard]] std::optional<Value> live(const Target& target) const;
  /// What a prune would delete.
  [[nodiscard]] const std::vector<ObjectSummary>& pruned() const { return pruned_; }

 private:
  [[nodiscard]] bool has_set() const { return !options_.deploy.applyset.empty(); }
  Task<> look_for_earlier_install();
  [[nodiscard]] bool runs_already() const;
  Task<> look_at_idle_hooks(const Targets& scheduled);
  Task<Result<>> plan_targets(review::Review& review);
  Task<> read(const Targets& targets);
  Task<> read_autoscalers(const Targets& targets);
  Task<> read_outside_dependency(const Schedule::Outside& outside);
  std::size_t settle_refused_reads();
  Task<> decide_how_hooks_start(const Targets& targets);
  void refuse_in_missing_namespaces(const ClusterAdmission& admission);
  Task<> tell_of_earlier_runs(const Target& hook, const GuardRules& rules);
  Task<> ask_guard_about_replacements(TargetReviews& reviews);
  Task<> add_effects_on_neighbours(std::span<const review::ReviewedTarget> planned);
  [[nodiscard]] std::vector<Value> those_that_stay(const SettingsReader& reader) const;
  Task<Result<>> add_removals(review::Review& review);

  Session& session_;
  Options options_;
  Surveyor& surveyor_;
  Pruner& pruner_;
  Schedule schedule_;
  Arena memory_;
  std::vector<TargetReviews::Existing> existing_;  // By target.
  std::vector<bool> is_read_ = std::vector<bool>(existing_.size());
  std::vector<std::pair<const Target*, Refusal>> refused_reads_;
  SettingsReader autoscalers_{session_};
  std::optional<Autoscalers> live_autoscalers_;
  std::deque<Target> outside_;
  bool is_installed_ = false;
  Clock::time_point asked_at_;
  std::vector<ObjectSummary> pruned_;
};

}  // namespace kfast
