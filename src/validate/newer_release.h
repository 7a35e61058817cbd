#pragma once

#include <string>
#include <vector>

#include "schema/schema.h"
#include "validate/field.h"

// A server that is newer than our rules.
namespace kfast {

/// Whether a rule's error may come of something that the server's schema has and the rule cannot know: a new
/// choice for a value, or a new field that stands in for a required one. Releases also add to CEL, and lower
/// its costs.
bool may_come_of_novelty(const Problem& error, Value object, const Schema& schema);

/// The only server of 1.35 that kfast was compared with is one of 1.36 that emulates it. That takes the
/// fields of 1.36 and drops them, so for 1.35 they are warnings and not errors.
void allow_for_emulation(std::vector<Problem>& problems, Value object, int minor);

/// Which rules are in use for a version that is not built in. Empty for one that is.
std::string describe_rules_in_use(int minor);

}  // namespace kfast
