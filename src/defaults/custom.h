#pragma once

#include "schema/cache.h"

namespace kfast {

/// A custom resource as the server would store it: nulls dropped, defaults filled in, unknown fields
/// pruned. The result shares what is unchanged with `object`, and its defaults with the schema.
Value as_stored(Arena& arena, Value object, const KindSchema& schema);

namespace custom {

/// Defaults inside defaults can multiply. Past this many values no more are filled in.
constexpr std::size_t kMaxDefaultValues = 1'000'000;

struct Stored {
  Value object;
  bool lost_fields = false;
  bool embeds_resources = false;
  bool has_too_many_defaults = false;
};

/// `as_stored`, with what it met on the way.
Stored store(Arena& arena, Value object, const KindSchema& schema);

}  // namespace custom
}  // namespace kfast
