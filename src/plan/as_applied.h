#pragma once

#include "schema/cache.h"
#include "schema/resource.h"

namespace kfast {

/// The live object that an apply of `manifest` has left, as far as that can be told with no cluster. An
/// object that was read back from one, and so has a uid, only gets its defaults.
Value as_applied(Arena& arena, Value manifest, const Resource& resource, const KindSchema& schema, int minor);

}  // namespace kfast
