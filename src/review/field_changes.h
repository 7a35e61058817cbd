#pragma once

#include "review/review.h"
#include "schema/schema.h"

namespace kfast::review {

/// The innermost values in which two versions of an object differ, apart from the server's bookkeeping. Both
/// have the server's defaults. `last_applied` tells drift from what the manifest changes, and may be absent.
/// Items of a keyed list are matched by their keys.
std::vector<FieldChange> field_changes(Value before, Value after, Value last_applied, const Schema* schema);

/// Whether two parts of objects differ in that sense.
bool differs(Value before, Value after, const Schema* schema);

}  // namespace kfast::review
