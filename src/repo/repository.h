#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kfast/input.h"
#include "manifest/batch.h"
#include "repo/other_file.h"

namespace kfast::repo {

/// Objects that go to a cluster together.
struct ManifestSet {
  enum class Kind : std::uint8_t {
    overlay,  ///< A build. If it failed, there are no objects and one remark.
    loose,    ///< The manifests of one folder that no kustomization uses.
    unbuilt,  ///< What only goes into builds, such as one that failed. Its objects may be incomplete.
  };

  Kind kind = Kind::overlay;
  std::string folder;  ///< Absolute.
  Batch batch;
  /// For a loose set: its folder, or one above it, has a kustomization.
  bool is_among_kustomizations = false;
};

/// All that a repository holds for clusters. Nothing has been judged yet.
struct Repository {
  std::vector<ManifestSet> sets;       ///< In the order of their folders.
  std::vector<OtherFile> other_files;  ///< With their paths as findings give them.
  /// For what may hold manifests, and could not be read.
  std::vector<Finding> warnings;
  /// What the sets refer to.
  std::vector<Batch> memory;
  Arena arena = Arena();
};

/// Builds and reads on all cores. Runs a program only if `input` names one or enables Helm, and reads no
/// manifest outside `folder`. `is_left_out` gets paths as findings give them.
Result<Repository> read_repository(const std::string& folder, const Input& input,
                                   const std::function<bool(const std::string&)>& is_left_out);

}  // namespace kfast::repo
