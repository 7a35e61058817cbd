#pragma once

#include "run/caller.h"

namespace kfast {

struct DeleteOptions {
  Input input;
  Deletion deletion;
  DryRun dry_run = DryRun::none;
  bool ignores_missing = false;
  bool waits = true;  ///< Until the objects are gone.
  std::chrono::milliseconds timeout{0};
  /// May be empty. Gets what would be deleted, as `kind.group/name`, and says whether to go ahead.
  std::function<bool(const std::vector<std::string>&)> confirm;
};

/// Does what `kfast delete` does.
RunSummary delete_objects(const Caller& caller, const DeleteOptions& options);

}  // namespace kfast
