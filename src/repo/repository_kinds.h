#pragma once

#include <map>
#include <memory>
#include <vector>

#include "offline/crd_files.h"
#include "offline/criteria.h"
#include "repo/repository.h"

namespace kfast::repo {

WantedKinds kinds_in(const Repository& repository);

/// The kinds that each set of a repository is judged by. A CRD counts wherever it stands. Where several
/// differ, a set gets its own, or else the nearest that serves the version.
class RepositoryKinds {
 public:
  /// The known kinds of `criteria` serve the sets that need no other choice than the first.
  RepositoryKinds(const Repository& repository, const Criteria& criteria, CrdFiles& crd_files);

  /// Not safe to call from several threads.
  Result<KnownKinds*> kinds_for(const ManifestSet& set);

 private:
  struct Definition {
    const ManifestSet* set;
    const Object* crd;  // The first one with the same versions and scope.
  };
  using Definitions = std::vector<Definition>;

  static const Object* choose(const Definitions& all, const ManifestSet& set, std::string_view version);

  const Criteria& criteria_;
  CrdFiles& crd_files_;
  std::map<std::pair<std::string_view, std::string_view>, Definitions> by_group_and_kind_;
  std::map<std::vector<const Object*>, std::unique_ptr<KnownKinds>> others_;
  WantedKinds wanted_;
};

}  // namespace kfast::repo
