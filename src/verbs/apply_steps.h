#pragma once

#include "plan/planner.h"
#include "run/requests.h"
#include "run/session.h"
#include "run/sink.h"

// What apply shares with diff and deploy.
namespace kfast {

void warn_of_repeats(Session& session);

/// Fails for flags that contradict each other.
Result<> check_options(const ApplyOptions& options);

/// The result refers to `options`.
WriteOptions write_options(const ApplyOptions& options);
PlanSettings plan_settings(const ApplyOptions& options);

/// Takes the session's input through the sink: plan, execute, wait, prune.
Result<> apply_input(Session& session, const ApplyOptions& options, PlanSettings settings, Sink& sink);

}  // namespace kfast
