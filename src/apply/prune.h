#pragma once

#include <set>

#include "apply/job.h"
#include "apply/session.h"

namespace kfast {

/// Where to look for objects that have left the input.
struct PruneScope {
  std::vector<const Resource*> resources;
  std::set<std::string> namespaces;
  std::string selector;
  /// Outside an ApplySet, only what was applied client-side is pruned.
  bool needs_last_applied = true;
  /// The UID of an ApplySet's parent, which is never pruned.
  std::string spared_uid;
};

/// The scope of `--prune` without an ApplySet. Fails for a bad allowlist.
Task<Result<PruneScope>> plain_prune_scope(Session& session, const ApplyJob& job);

/// Deletes what is in scope and not in the input. Nothing is deleted unless every list succeeds.
Task<Result<>> prune(Session& session, const ApplyJob& job, const PruneScope& scope);

}  // namespace kfast
