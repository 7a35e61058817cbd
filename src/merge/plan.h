#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "schema/cache.h"
#include "schema/release.h"
#include "schema/resource.h"

namespace kfast {

constexpr std::string_view kStrategicPatchType = "application/strategic-merge-patch+json";
constexpr std::string_view kMergePatchType = "application/merge-patch+json";
constexpr std::string_view kJsonPatchType = "application/json-patch+json";
constexpr std::string_view kApplyPatchType = "application/apply-patch+yaml";

struct PlanOptions {
  bool overwrite = true;
  /// For a diff: the last-applied annotation stays as it is, and a patch holds only for this live object.
  bool is_preview = false;
  /// The manager of a server-side apply that the user asked for; empty for client-side apply.
  std::string_view server_side_manager;
  int minor = kDefaultMinor;
  bool keeps_replicas = false;  ///< Of a live object.
  /// Leave out a server-side apply that is sure to change nothing.
  bool skips_unchanged = false;
};

/// What one object needs. Its values refer to the arena, the manifest and the live object.
struct Plan {
  enum class Action : std::uint8_t { nothing, create, patch, server_side_apply };

  Action action = Action::nothing;
  Value body;
  std::string_view patch_type;
  /// What the server would be asked to store, before its defaults.
  Value result;
  /// Whether `result` differs from the live object, as far as can be told here.
  bool changes = false;
  /// The object is applied server-side because it is, or once was, too large for the annotation.
  bool is_oversized = false;
  /// For such an object: the patch of its `managedFields` to send first, or empty.
  std::string handover;
  /// A plain patch, of `plain_patch_type`, with the effect that the two should have.
  Value plain_patch;
  std::string_view plain_patch_type;
  /// The live object has no last-applied annotation, so nothing can be removed from it.
  bool is_adopted = false;
  std::vector<std::string> warnings;
};

/// A pure function that apply, both dry runs and diff share. `live` is absent if the object does not
/// exist; `schema` is needed only if it does, and without one the kind is patched like a custom one.
Result<Plan> plan_object(Arena& arena, Value manifest, Value live, const Resource& resource,
                         const KindSchema* schema, const PlanOptions& options);

}  // namespace kfast
