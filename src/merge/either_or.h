#pragma once

#include "schema/schema.h"

namespace kfast {

/// The patch of one map of a built-in kind, which also deletes the live fields that cannot stand beside what
/// it sets: `value` beside `valueFrom`, for example. A field that the manifest names is left as it says.
Value with_rivals_deleted(Arena& arena, Value patch, Value modified, Value live, const Schema& schema);

}  // namespace kfast
