#pragma once

#include "value/value.h"

namespace kfast {

/// A JSON patch (RFC 6902) that turns `live` into `result`. In place of a resourceVersion it tests the
/// object's content, so it fails after anyone else's change, except for one to a status that it leaves alone.
Value json_patch_ignoring_status(Arena& arena, Value live, Value result);

}  // namespace kfast
