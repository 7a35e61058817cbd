#pragma once

#include "deploy/context.h"
#include "plan/hooks.h"
#include "ready/wait.h"

namespace kfast {

/// For a hook with a generated name: the objects of its earlier runs, unless its policy keeps them.
Task<Answer<std::string>> list_runs_to_delete(Session& session, const Target& hook, std::string_view set_id,
                                              const std::function<void(Value)>& on_run);

/// Deletes the objects of hooks before and after their runs, as their policies say and the guard allows.
class HookObjects {
 public:
  HookObjects(const DeployContext& context, const ready::Wait& wait) : context_(context), wait_(wait) {}

  /// Clears the way for these hooks of the input, and gives a new target for each that is to be written.
  /// Gives none after an error.
  Task<Targets> begin(const Targets& hooks);
  /// The target of the hook's latest run; any other target stands for itself.
  [[nodiscard]] const Target* latest_run_of(const Target* target) const;
  /// For each run's object, when it has been written or found unchanged.
  void note(const Target& run, Value object);

  /// Only now, since a hook's account and roles must outlast its Job. Helm's go at the end of their phase,
  /// and Argo CD's at the end of the whole run.
  Task<> clean_up(bool is_run_over);

  /// The Jobs and Pods that were started, and the other objects that were written and stay.
  [[nodiscard]] Targets with_lasting_effects() const;

 private:
  struct Run {
    const Target* target = nullptr;
    std::string uid;
    bool is_settled = false;  ///< Its policy has been followed.
    bool is_deleted = false;
  };

  [[nodiscard]] PruneCandidate candidate_for(const Target& hook, Value live) const;
  Task<> find_old_objects(const Target& hook, std::vector<PruneCandidate>& old, HookStart& start);
  Task<> find_earlier_runs(const Target& hook, std::vector<PruneCandidate>& old);
  Task<> remove(std::vector<PruneCandidate> objects);
  [[nodiscard]] bool is_to_go(const Run& run) const;

  const DeployContext& context_;
  const ready::Wait& wait_;
  std::map<std::size_t, Run> runs_;  // By target.
  std::map<const Target*, const Target*> latest_runs_;
  bool has_active_pods_ = false;  // Among what is about to be removed.
};

}  // namespace kfast
