#pragma once

#include "schema/schema.h"
#include "value/value.h"

namespace kfast {

/// `live` with all that `manifest` sets and nothing removed. As in a server-side apply, the items of
/// a list with keys are matched by them.
Value laid_over(Arena& arena, Value live, Value manifest, const Schema* schema);

}  // namespace kfast
