#pragma once

#include "ready/subject.h"
#include "ready/verdict.h"

namespace kfast::ready {

/// Judges a custom resource by the conventions that operators share, with no list of kinds.
Verdict judge_custom(const Subject& subject, Value live);

}  // namespace kfast::ready
