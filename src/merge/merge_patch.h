#pragma once

#include "value/value.h"

// JSON merge patches (RFC 7386), which custom resources take: maps merge, lists go whole.
namespace kfast {

/// What left the manifest since `original` as nulls, and what `live` lacks of `modified`.
Value three_way_merge_patch(Arena& arena, Value original, Value modified, Value live);

/// The patch that turns one map into the other.
Value merge_patch_between(Arena& arena, Value from, Value to);

Value apply_merge_patch(Arena& arena, Value target, Value patch);

}  // namespace kfast
