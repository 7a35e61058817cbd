#pragma once

#include "deploy/context.h"
#include "review/review.h"
#include "run/caller.h"

namespace kfast {

enum class DeployResult : std::uint8_t {
  refused,           ///< The checks failed, or the lock could not be taken.
  forbidden_effect,  ///< The same for `--fail-on`.
  planned,           ///< A dry run.
  deployed,
  deployed_with_errors,  ///< All is ready, but prune or a hook's clean-up failed.
  unchanged,             ///< It failed before it changed a member.
  rolled_back,
  partly_rolled_back,
  unfinished,  ///< It was interrupted, or failed and was not rolled back.
};

struct DeployObserver {
  /// Before the first write to a member. It comes again if another run got in between.
  std::function<void(const review::Review&)> on_plan;
  /// The outcomes that follow belong to this phase.
  std::function<void(const std::string&)> on_phase;
};

struct DeploySummary {
  RunSummary run;
  DeployResult result = DeployResult::refused;
};

/// Does what `kfast deploy` does.
DeploySummary deploy(const Caller& caller, const DeployOptions& options, const DeployObserver& observer);

}  // namespace kfast
