#pragma once

#include "plan/change.h"
#include "plan/target.h"

// The changes that put back an object as it was. These are pure functions.
namespace kfast {

/// Reverts where `written` differs from `before`, and leaves what others have changed since. `live` is the
/// object as it is now, or absent.
Change plan_undo(const Target& target, Value before, Value written, Value live);

/// Makes the old object anew.
Change plan_recreation(Value before);

/// The merge patch that gives each field back to those who owned it before, or empty if they do. Without it
/// the undo would own what it has reverted, and the next server-side apply would conflict with that.
std::string ownership_patch(Value before, Value live, std::string_view manager);

}  // namespace kfast
