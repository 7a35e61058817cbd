#pragma once

#include "apply/session.h"

namespace kfast {

struct Removal {
  Deletion deletion;
  DryRun dry_run = DryRun::none;
  std::chrono::milliseconds timeout{0};
  /// `deleted`, or `pruned`.
  Outcome::Action action = Outcome::Action::deleted;
  /// A missing object counts as unchanged, not as a failure.
  bool ignores_missing = false;
  bool waits = false;  ///< Until they are gone.
};

/// Deletes the items in stages, and waits for them as the removal says. Fails, leaving the later
/// stages alone, if custom resources outlast the timeout: their operator may be among the rest.
Task<Result<>> remove_items(Session& session, const std::vector<Item*>& items, const Removal& removal);

}  // namespace kfast
