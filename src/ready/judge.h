#pragma once

#include <span>

#include "ready/subject.h"
#include "ready/verdict.h"

namespace kfast::ready {

/// False if the object is ready as soon as it exists. The baseline is not read.
bool needs_wait(const Subject& subject);

/// An object that exists, or is being deleted. `live` must be no older than the baseline's object.
Verdict judge(const Subject& subject, Value live);

/// An object that is gone: ready if it is a Job that completed, else failed.
///
/// `last_state` is what the deletion's watch event held, or absent. Failed Jobs are cleaned up too, so
/// without it only the Job's `events` can show that it completed.
Verdict judge_deleted(const Subject& subject, Value last_state, std::span<const Value> events = {});

}  // namespace kfast::ready
