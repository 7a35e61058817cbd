#pragma once

#include "plan/guard.h"
#include "plan/planner.h"
#include "run/remover.h"
#include "run/replacer.h"
#include "run/requests.h"
#include "run/surveyor.h"

namespace kfast {

/// `applyset` is the name of the set.
struct DeployOptions : ApplyOptions {
  bool adopt = false;
  bool no_rollback = false;
  std::vector<std::string> fail_on;

  [[nodiscard]] GuardRules guard_rules(GuardRules::Purpose purpose = GuardRules::Purpose::prune,
                                       std::string_view set_id = {}) const {
    return {purpose, allow_data_loss, deletion.cascade == Deletion::Cascade::orphan, true, set_id};
  }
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
    return options.guard_rules(purpose, settings.set_id);
  }
  [[nodiscard]] Replacer replacer(Replacer::Hooks hooks) const {
    return {session,
            surveyor,
            settings,
            {.write = write,
             .timeout = timeout_or_usual(options.timeout),
             .allows_data_loss = options.allow_data_loss,
             .spares_data = true},
            std::move(hooks)};
  }
};

}  // namespace kfast
