#pragma once

#include "base/result.h"
#include "schema/schema.h"

namespace kfast {

struct StrategicPatch {
  Value patch;
  /// It replaces a list whose items share a merge key, with one built from the live items. The
  /// server would group such items, so send the patched object's difference in another form.
  bool rebuilds_a_list = false;
  /// The manifest holds `$patch`, and so a part of it may have been left out.
  bool has_directive = false;
};

/// What kubectl sends for a built-in kind: what left the manifest since `original` is deleted, and what
/// `live` lacks of `modified` is set. Fails if an item of a merged list has no merge key.
Result<StrategicPatch> three_way_strategic_patch(Arena& arena, Value original, Value modified, Value live,
                                                 const Schema& schema);

/// What the server makes of `target` with this patch, before its defaults.
Value apply_strategic_patch(Arena& arena, Value target, Value patch, const Schema* schema);

/// The path of a field that the patch sets and that was changed otherwise since `original`; or empty.
std::string find_overwritten_field(Value patch, Value original, Value live, const Schema* schema);

}  // namespace kfast
