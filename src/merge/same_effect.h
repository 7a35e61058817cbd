#pragma once

#include "schema/resource.h"
#include "schema/schema.h"

namespace kfast {

/// Whether the server, given `patched` for a built-in kind, would store what it has in `live` already.
/// It rewrites quantities, and drops nulls and empty lists and maps. Sure enough to leave a write out.
bool stores_the_same(Value live, Value patched, const Schema* schema);

/// The same for whole objects, counting on the server's usual defaults. A cluster's feature gates may give
/// it others, so this is enough only for the word that a dry run prints.
bool is_same_after_defaults(Arena& arena, Value live, Value patched, const Resource& resource,
                            const Schema& schema, int minor);

/// A Secret with its `stringData` moved into `data`, as the server does it. Any other object as it is.
Value with_string_data_encoded(Arena& arena, Value secret);

/// The same, and with what the server does not let a write change put back.
Value as_accepted(Arena& arena, Value patched, Value live, bool has_status_subresource);

}  // namespace kfast
