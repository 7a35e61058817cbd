#pragma once

#include <vector>

#include "validate/rules.h"

namespace kfast::rules {

/// What the rules of a kind find in `subject.object`, and on an update in its changes.
///
/// What the live object gets away with, by its age or by a feature gate, an update may keep. An error that a
/// feature gate would lift names that gate, and is a warning if the gate may be on.
std::vector<Problem> run_rules(const KindRules& kind, const Subject& subject);

}  // namespace kfast::rules
