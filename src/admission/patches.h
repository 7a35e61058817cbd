#pragma once

#include <string>
#include <tl/expected.hpp>

#include "admission/request.h"
#include "cel/datum.h"

// The two kinds of patch that a mutating policy makes. Results share what they leave alone.
namespace kfast::admission {

struct PatchFault {
  std::string message;
  /// The server fails too. If false, we cannot tell what it makes of the patch.
  bool is_certain = true;
  bool always_denies = false;  ///< Whatever the `failurePolicy` is.
};

using Patched = tl::expected<Value, PatchFault>;

/// What an expression gave, copied to `arena`.
Patched patch_from(Arena& arena, cel::Workspace& workspace, const cel::Datum& result);

/// Merges as server-side apply does, with no regard for owners. What the schema calls atomic is refused.
Patched apply_configuration(Arena& arena, Value object, Value configuration, const KindSchema& schema);

/// RFC 6902 with the server's leniencies: an index may be negative, and `replace` adds a missing key.
/// If a `test` fails, the object stays as it was.
Patched apply_json_patch(Arena& arena, Value object, Value operations);

}  // namespace kfast::admission
