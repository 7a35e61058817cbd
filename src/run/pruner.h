#pragma once

#include "plan/planner.h"
#include "run/prune_changes.h"
#include "run/prune_scope.h"
#include "run/set_parent.h"
#include "run/surveyor.h"

namespace kfast {

/// `--prune`, with or without an ApplySet: deletes what has left the input, as far as the guard allows.
class Pruner {
 public:
  struct Rules {
    std::string_view parent_namespace;
    GuardRules guard;
    /// Gets what the guard says of each object that has left the input, in place of a warning. May be empty.
    std::function<void(const ObjectSummary&, const Ruling&)> on_ruling;
  };

  Pruner(Session& session, const ApplyOptions& options, Surveyor& surveyor, Sink& sink, Rules rules)
      : session_(session), options_(options), surveyor_(surveyor), sink_(sink), rules_(std::move(rules)) {}

  /// Before any write, so that a mistake in the flags stops the run. Makes the targets members of the set.
  Task<Result<>> open();
  /// Empty without an ApplySet.
  [[nodiscard]] std::string_view set_id() const;

  /// Records the input's kinds and namespaces in the set's parent. Must come before any member is written,
  /// so that a run that dies leaves nothing that a later one cannot find.
  Task<Answer<bool>> announce();
  [[nodiscard]] tl::unexpected<Error> parent_refused(const Refusal& refusal) const;

  /// Nothing is deleted unless every list succeeds.
  Task<Result<>> prune(const PlanSettings& settings);

 private:
  Task<Answer<std::vector<PruneCandidate>>> find_candidates(const PlanSettings& settings);
  Task<Result<>> remove(const Targets& pruned, PruneChanges& changes, Removals& removals);
  [[nodiscard]] Result<> check_input_is_whole() const;
  void warn_of_unselected(const Targets& pruned);
  Task<Result<>> settle(SetContents kept);
  void report_lost_members();

  Session& session_;
  const ApplyOptions& options_;
  Surveyor& surveyor_;
  Sink& sink_;
  Rules rules_;
  std::optional<SetParent> parent_;
  SetContents in_input_;
  PruneScope scope_;
  std::set<std::string> listed_uids_;
  std::set<std::string> listed_members_;  // The identities of those that are in the input.
};

}  // namespace kfast
