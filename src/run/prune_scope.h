#pragma once

#include <set>

#include "plan/applyset.h"
#include "run/session.h"

namespace kfast {

/// Where to look for objects that have left the input.
struct PruneScope {
  std::vector<const Resource*> resources;
  std::set<std::string> namespaces;
  std::string selector;
  /// Known to hold nothing to prune, and so not listed. One with no namespace stands for all.
  std::set<Collection> clean;
};

/// If the input has subfolders with manifests that were not read.
void warn_of_unread_folders(Session& session);

/// The scope of `--prune` without an ApplySet. Fails for a bad allowlist.
Task<Result<PruneScope>> plain_prune_scope(Session& session, const ApplyOptions& options);

/// That of an ApplySet, in the versions that are served now. Adds to `unserved` the kinds that have none.
Result<PruneScope> set_prune_scope(const Session& session, const ApplySet& set, const SetContents& contents,
                                   std::set<std::string>& unserved);

/// Those of the kinds, which are not served, whose objects may still be stored. Reports each.
Task<std::set<std::string>> find_hidden_kinds(Session& session, std::set<std::string> unserved);

/// What is listed for it.
std::vector<Collection> collections_in(const PruneScope& scope, const Resources& resources);

/// Calls `on_object` for all that is in scope, with the number of its collection; these are in the order in
/// which kubectl prunes. An object may come twice.
Task<Answer<bool>> list_scope(Session& session, const PruneScope& scope, bool is_metadata_only,
                              const std::function<void(std::size_t, const Resource&, Value)>& on_object);

}  // namespace kfast
