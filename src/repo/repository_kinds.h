#pragma once

#include <map>
#include <memory>
#include <vector>

#include "kfast/validate.h"
#include "repo/repository.h"
#include "schema/known_kinds.h"

namespace kfast::repo {

/// The kinds that each set of a repository is judged by. A CRD counts wherever it stands. Where several
/// differ, a set gets its own, or else the nearest that serves the version.
class RepositoryKinds {
 public:
  /// `usual` was loaded from `options`, and serves the sets that need no other choice than the first.
  RepositoryKinds(const Repository& repository, const ValidateOptions& options, KnownKinds& usual);

  /// Not safe to call from several threads.
  Result<KnownKinds*> kinds_for(const ManifestSet& set);

 private:
  struct Definition {
    const ManifestSet* set;
    const Object* crd;  // The first one with the same versions and scope.
  };
  using Definitions = std::vector<Definition>;

  static const Object* choose(const Definitions& all, const ManifestSet& set, std::string_view version);

  const ValidateOptions& options_;
  KnownKinds& usual_;
  std::map<std::pair<std::string_view, std::string_view>, Definitions> by_group_and_kind_;
  std::map<std::vector<const Object*>, std::unique_ptr<KnownKinds>> others_;
};

}  // namespace kfast::repo
