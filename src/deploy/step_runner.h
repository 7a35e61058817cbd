#pragma once

#include "deploy/hook_objects.h"
#include "deploy/journal.h"
#include "plan/schedule.h"
#include "run/replacer.h"

namespace kfast {

/// Takes the steps of a schedule through the executor and the wait. Each call says whether all went well.
class StepRunner {
 public:
  /// The live objects that a plan has just read.
  struct Reads {
    Clock::time_point asked_at;
    std::function<std::optional<Value>(const Target&)> of;  ///< Nothing for one that it has not read.
  };

  explicit StepRunner(const DeployContext& context);

  /// Stops at the first failure, and leaves the rest open. If `reads` are fresh, they serve until the first
  /// write.
  Task<bool> run(std::span<const Step> steps, std::optional<Reads> reads = {});
  /// The input's hooks of one phase.
  Task<bool> run_hooks(Phase phase);
  /// Writes targets of the input, and does not wait.
  Task<bool> write(const Targets& targets);
  /// Deletes what the policies of the hooks so far say.
  Task<> clean_up() { return hooks_.clean_up(true); }

  [[nodiscard]] ready::Wait& wait() { return wait_; }
  [[nodiscard]] Journal& journal() { return journal_; }
  [[nodiscard]] const HookObjects& hooks() const { return hooks_; }

 private:
  Task<bool> run_step(const Step& step, const Targets& earlier_members);
  Task<bool> await(const Targets& targets, const Targets& others);
  [[nodiscard]] Targets latest_runs_of(const Targets& targets) const;
  void note(const Target& target, Value object, Outcome::Action action);

  const DeployContext& context_;
  Session& session_;
  ready::Wait wait_;
  Journal journal_;
  HookObjects hooks_;
  Replacer replacer_;
  std::optional<Reads> reads_;
  Targets input_hooks_;
};

}  // namespace kfast
