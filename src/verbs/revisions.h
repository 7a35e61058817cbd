#pragma once

#include <deque>
#include <optional>

#include "manifest/git_checkout.h"
#include "manifest/reader.h"
#include "offline/crd_files.h"
#include "repo/repository.h"
#include "verbs/plan.h"

namespace kfast {

/// An input as it was and as it is.
struct Revisions {
  /// Objects that go to one cluster together.
  struct Pair {
    std::string overlay;  ///< Only in a repository.
    Manifests earlier;
    Manifests now;
    /// Why they cannot be compared, if that is so. What could not be read must not pass for absent.
    std::string failure;
  };

  /// In a repository, one for each overlay or folder that differs.
  std::vector<Pair> pairs;
  std::vector<Value> crds;        ///< Those of a whole repository, the earlier ones first.
  std::vector<Finding> findings;  ///< About what a repository has that is not compared.
  // These two may be pipes, so they are read once for all pairs.
  CrdFiles crd_files;
  Manifests given = Manifests();
  std::optional<GitCheckout> checkout;
  std::deque<repo::Repository> memory;
};

Result<Revisions> read_revisions(const ReviewOptions& options, const std::stop_token& stop);

/// Its part for `--repo`. `revisions` has its checkout, if there is one.
Result<> read_repository_revisions(const ReviewOptions& options, Revisions& revisions);

}  // namespace kfast
