#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kfast/apply.h"

namespace kfast {

namespace admission {
struct Charge;
}

/// What one target needs, with all that it takes to send it. It does not refer to the live object, so
/// thousands can wait for their turn.
struct Change {
  enum class Action : std::uint8_t { nothing, create, patch, server_side_apply, remove };

  /// The live object that it was planned on. Empty if there is none, or it was not read.
  struct Preconditions {
    std::string uid;
    std::string resource_version;
    /// The manifest asks for another version than that, so the server's conflict is final.
    bool is_pinned_to_other_version = false;
  };

  /// For an object that is applied server-side since it is too large for the last-applied annotation.
  struct Oversized {
    /// The patch that first hands the client-side fields over, or empty.
    std::string handover;
    /// A plain patch with the effect of the handover and the apply together, or empty.
    std::string plain_patch;
    std::string_view plain_patch_type;
  };

  Action action = Action::nothing;
  /// The outcome, as far as it can be told without the server. `failed` if `findings` has an error.
  Outcome::Action expected = Outcome::Action::unchanged;
  Preconditions preconditions;

  std::string body;
  std::string_view patch_type;
  bool forces_conflicts = false;
  std::optional<Oversized> oversized;
  Deletion deletion;

  /// It is checked and carried out here, and not sent.
  bool is_local = false;
  /// The checks show that the server would take the manifest only as a new object.
  bool needs_replacement = false;
  /// It gives a CRD another `spec`, and so its resources another schema.
  bool changes_schema = false;

  /// The object as JSON, where the settings ask for it. `after` is there only if nothing is sent.
  std::string before;
  std::string after;
  std::vector<Finding> findings;
  /// What it takes of the quotas. Null unless admission has judged it.
  std::shared_ptr<const admission::Charge> charge;

  [[nodiscard]] bool is_sent() const { return action != Action::nothing && !is_local; }
};

}  // namespace kfast
