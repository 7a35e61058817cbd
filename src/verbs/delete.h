#pragma once

#include "run/requests.h"
#include "run/session.h"
#include "run/sink.h"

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

  /// The set to delete, or empty. The input then only brings hooks, and may be missing.
  std::string applyset;
  std::string applyset_namespace;
  bool allows_data_loss = false;
};

/// Does what `kfast delete` does.
RunSummary delete_objects(const Caller& caller, const DeleteOptions& options);
/// The same with `--applyset`.
RunSummary delete_set(const Caller& caller, const DeleteOptions& options);

std::unique_ptr<Sink> sink_for(Session& session, DryRun dry_run, const WriteOptions& options = {});

}  // namespace kfast
