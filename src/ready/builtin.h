#pragma once

#include "ready/subject.h"
#include "ready/verdict.h"

namespace kfast::ready {

/// False if an object of this built-in kind, with this manifest, is ready as soon as it exists.
bool has_builtin_rule(const Subject& subject);

Verdict judge_builtin(const Subject& subject, Value live);

}  // namespace kfast::ready
