#pragma once

#include "schema/cache.h"
#include "schema/resource.h"

namespace kfast {

/// The object as the server's admission steps and CEL policies see it in release 1.`minor`, with that
/// release's usual feature gates: decoded, defaulted and written out again.
///
/// Unknown fields and most nulls go. In a built-in kind so do the zero values that its Go types omit,
/// quantities and times take the server's spelling, and a few unset fields appear as null, such as a Role's
/// `rules`. It lacks what admission plugins add and what the server allocates or generates when it stores an
/// object. A value of the wrong type stays as it is.
///
/// The result shares what is unchanged with `object`, and defaults with the schema. Keys and items that stay
/// keep their offsets.
Value with_defaults(Arena& arena, Value object, const Resource& resource, const KindSchema& schema,
                    int minor);

/// The same for a built-in kind, except that unknown fields stay: the server may be newer than the schema.
Value with_defaults_unpruned(Arena& arena, Value object, const Resource& resource, const Schema& root,
                             int minor);

}  // namespace kfast
