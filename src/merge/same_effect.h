#pragma once

#include "schema/schema.h"

namespace kfast {

enum class Sureness : std::uint8_t {
  /// Enough to leave a write out.
  certain,
  /// Enough for the word that a dry run prints: it also counts on the server's usual defaults.
  likely,
};

/// Whether the server, given `patched` for a built-in kind, would store what it has in `live` already.
/// It rewrites quantities, and drops nulls and empty lists and maps.
bool stores_the_same(Value live, Value patched, const Schema* schema, Sureness sureness);

/// A Secret with its `stringData` moved into `data`, as the server does it. Any other object as it is.
Value with_string_data_encoded(Arena& arena, Value secret);

/// The same, and with what the server does not let a write change put back.
Value as_accepted(Arena& arena, Value patched, Value live, bool has_status_subresource);

}  // namespace kfast
