#pragma once

#include "plan/guard.h"
#include "plan/planner.h"
#include "run/remover.h"
#include "run/requests.h"
#include "run/surveyor.h"

namespace kfast {

/// `applyset` is the name of the set.
struct DeployOptions : ApplyOptions {
  bool adopt = false;
  bool no_rollback = false;
  std::vector<std::string> fail_on;
};

/// What the parts of a deploy, or of the delete of a set, work with.
struct DeployContext {
  Session& session;
  const DeployOptions& options;
  const PlanSettings& settings;
  WriteOptions write;
  Sink& sink;
  Surveyor& surveyor;
  /// Gets the title of each phase as it begins.
  std::function<void(const std::string&)> on_phase;

  [[nodiscard]] Remover::Options removal() const { return {options.deletion, options.timeout}; }
  [[nodiscard]] GuardRules guard_rules(GuardRules::Purpose purpose) const {
    return {purpose, options.allow_data_loss, options.deletion.cascade == Deletion::Cascade::orphan, true,
            settings.set_id};
  }
};

}  // namespace kfast
