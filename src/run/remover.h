#pragma once

#include "run/prune_changes.h"

namespace kfast {

/// Deletes what the guard has allowed, in an order in which finalizers can run.
class Remover {
 public:
  struct Options {
    Deletion deletion;
    std::chrono::milliseconds timeout{0};  ///< For each call; zero means five minutes.
    Outcome::Action action = Outcome::Action::deleted;
    bool follows_marks = true;  ///< Waves and dependencies go in reverse.
  };

  Remover(Session& session, Sink& sink, const Options& options)
      : session_(session),
        sink_(sink),
        options_(options),
        removals_(session, sink),
        changes_(session, options.deletion, options.action, removals_) {}

  /// It waits only between waves, and where a workload, which may be the operator, is to go after custom
  /// resources. It fails if that leaves some in place; an object that is refused fails alone.
  Task<Result<>> remove(std::vector<PruneCandidate> candidates);
  /// Says whether all that was deleted is gone.
  Task<bool> wait_until_gone() { return removals_.wait_until_gone(deadline()); }
  /// The same for some seconds. What is still there then gets only a note.
  Task<> wait_a_while();

 private:
  [[nodiscard]] Clock::time_point deadline() const;
  std::vector<Targets> add_in_steps(std::vector<PruneCandidate> candidates);

  Session& session_;
  Sink& sink_;
  Options options_;
  Removals removals_;
  PruneChanges changes_;
};

}  // namespace kfast
