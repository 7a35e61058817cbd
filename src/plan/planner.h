#pragma once

#include <functional>

#include "admission/settings.h"
#include "plan/change.h"
#include "plan/target.h"
#include "schema/cache.h"
#include "validate/ignored_rules.h"
#include "validate/judge.h"

namespace kfast {

namespace admission {
class Chain;
}

/// What holds for all the targets of a run.
struct PlanSettings {
  std::string_view manager;
  bool is_server_side = false;
  bool overwrites = true;
  bool forces_conflicts = false;
  bool may_replace = false;  ///< `--force`
  std::string_view subresource;
  Leniency leniency;
  IgnoredRules ignored;
  std::string_view set_id;  ///< That of the ApplySet which the targets belong to, or empty.
  bool may_adopt = true;    ///< A member of another set.
  bool skips_unchanged = false;
  // Whether the annotations for these are followed.
  bool knows_create_only = false;
  bool knows_recreate = false;

  /// For a diff: the last-applied annotation is left alone, and a local change has both of its sides.
  bool is_diff = false;
  bool keeps_before = false;  ///< Of a change that is sent.
  bool keeps_after = false;

  /// Whether it is deleted and created anew if it cannot be patched.
  [[nodiscard]] bool replaces(const Target& target) const;
};

/// What is known about one target when it is planned.
struct PlanInput {
  Value live;  ///< Absent if there is no such object, or it was not read.
  /// Needed if there is a live object or a check. Without one, the kind is patched like a custom one.
  const KindSchema* schema = nullptr;
  Release release;
  bool is_local = false;
  bool is_checked = false;  ///< Say here what the server would refuse.
  /// The same input changes the schema, and `live` was read under the old one.
  bool meets_new_schema = false;
  /// Make a patch that holds whatever becomes of the object's status meanwhile.
  bool ignores_status = false;
  /// With it, a check includes admission.
  const admission::Chain* admission = nullptr;
  admission::Stage stage = 0;
  /// Gets the change, and the object that the server would be asked to store, which lives only during the
  /// call. That is absent if there is nothing to send.
  std::function<void(const Change&, Value result)> on_planned;
};

/// A pure function. A patch holds only for the version of `input.live`.
Change plan_change(const Target& target, const PlanInput& input, const PlanSettings& settings);

}  // namespace kfast
