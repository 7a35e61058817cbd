#pragma once

#include "deploy/lock.h"
#include "deploy/step_runner.h"

namespace kfast {

enum class RollbackResult : std::uint8_t { nothing_to_undo, complete, partial };

/// Puts back the members that the run has changed, removes those that it has created, and waits for the old
/// version. It warns of all that it cannot undo.
Task<RollbackResult> roll_back(const DeployContext& context, StepRunner& runner, SetParent& parent,
                               SetLock& lock, bool is_installed);

}  // namespace kfast
