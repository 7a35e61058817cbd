#include "defaults/defaults.h"

#include "defaults/custom.h"
#include "defaults/round_trip.h"

namespace kfast {

Value with_defaults(Arena& arena, Value object, const Resource& resource, const KindSchema& schema,
                    int minor) {
  if (schema.root == nullptr) return object;
  if (schema.is_custom) return as_stored(arena, object, schema);
  // What an aggregated server does is its own affair.
  if (!is_builtin_group(resource.group)) return object;
  return defaults::round_trip({arena, resource, minor}, object, *schema.root);
}

Value with_defaults_unpruned(Arena& arena, Value object, const Resource& resource, const Schema& root,
                             int minor) {
  if (!is_builtin_group(resource.group)) return object;
  return defaults::round_trip({arena, resource, minor, true}, object, root);
}

}  // namespace kfast
