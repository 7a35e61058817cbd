#pragma once

#include <string>

#include "schema/schema.h"
#include "validate/field.h"

// A server that is newer than our rules.
namespace kfast {

/// Whether a rule's error may come of something that the server's schema has and the rule cannot know: a new
/// choice for a value, or a new field that stands in for a required one.
bool may_come_of_novelty(const Problem& error, Value object, const Schema& schema);

/// Which rules are in use for a version that is not built in. Empty for one that is.
std::string describe_rules_in_use(int minor);

}  // namespace kfast
