#pragma once

#include <string_view>

#include "schema/cache.h"
#include "schema/resource.h"

namespace kfast {

/// The first server-side apply of an object that was applied client-side takes the old fields over, and then
/// removes those that left the manifest. A dry run cannot do that, so this makes its answer what the real
/// run would leave. The answer for any other object stays as it is.
///
/// With a schema, a removed field that has a default shows that default.
Value without_fields_left_behind(Arena& arena, Value dry_run_answer, Value live, Value manifest,
                                 std::string_view manager, const Resource& resource, const KindSchema* schema,
                                 int minor);

}  // namespace kfast
