#pragma once

#include "plan/planner.h"
#include "run/prune_scope.h"
#include "run/remover.h"
#include "run/set_parent.h"
#include "run/surveyor.h"

namespace kfast {

/// `--prune`, with or without an ApplySet: deletes what has left the input, as far as the guard allows.
class Pruner {
 public:
  struct Rules {
    std::string_view parent_namespace;
    GuardRules guard;
    /// As in a deploy: it follows waves, and spares what only `-l` or an unread folder leaves out.
    bool is_release = false;
    /// Go on without what the user may not read, since the caller names all missing rights at once.
    bool may_lack_rights = false;
  };

  Pruner(Session& session, const ApplyOptions& options, Surveyor& surveyor, Sink& sink, Rules rules)
      : session_(session), options_(options), surveyor_(surveyor), sink_(sink), rules_(rules) {}

  /// Before any write, so that a mistake in the flags stops the run. Gives the targets the set's labels.
  Task<Result<>> open();
  /// Empty without an ApplySet.
  [[nodiscard]] std::string_view set_id() const { return rules_.guard.set_id; }
  /// Only with one.
  [[nodiscard]] SetParent& parent() { return *parent_; }
  [[nodiscard]] const GuardRules& guard_rules() const { return rules_.guard; }

  /// Records the input's kinds and namespaces in the set's parent. Must come before any member is written,
  /// so that a run that dies leaves nothing that a later one cannot find.
  Task<Answer<bool>> announce();
  [[nodiscard]] tl::unexpected<Error> parent_refused(const Refusal& refusal) const;

  /// What has left the input, with the guard's rulings. It deletes nothing.
  Task<Result<std::vector<PruneCandidate>>> preview(const PlanSettings& settings);
  /// The caller has just listed this collection, and found nothing to prune. It holds for the next search
  /// only.
  void note_clean(const Collection& collection) { clean_.insert(collection); }
  /// What the last preview had to list.
  [[nodiscard]] std::vector<Collection> searched() const {
    return collections_in(scope_, session_.known.resources);
  }
  /// Whether that found nothing, and the parent records no more than the input.
  [[nodiscard]] bool has_nothing_to_do() const { return is_clean_ && parent_->contents() == in_input_; }

  /// Nothing is deleted unless every list succeeds.
  Task<Result<>> prune(const PlanSettings& settings);

  /// All members of the set but those that the surveyor needs, with no ruling yet.
  Task<Result<std::vector<PruneCandidate>>> find_candidates(const PlanSettings& settings);
  /// Whether the set's kinds that are not served are known to have no members. Reports those that may.
  Task<bool> has_no_hidden_members();

 private:
  [[nodiscard]] Result<> check_input_is_whole() const;
  void look_at_unselected(PruneCandidate& candidate);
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
  std::set<Collection> clean_;
  std::set<std::string> unserved_;  // Kinds of the set.
  std::set<std::string> listed_uids_;
  std::set<std::string> listed_members_;  // The identities of those that are in the input.
  bool is_clean_ = false;
};

}  // namespace kfast
