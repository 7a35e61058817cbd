#pragma once

#include <optional>
#include <string>
#include <vector>

#include "manifest/batch.h"
#include "repo/tree.h"

namespace kfast::repo {

/// A file that no kustomization uses.
struct LooseFile {
  std::vector<Batch> memory;
  /// The objects that are meant for a cluster, and the faults of what was meant as one.
  Batch manifests;
  /// Set if there are neither.
  std::optional<Reason> reason;
};

/// Tells manifests from all else by a file's name, place and text. `name` is what findings call it.
LooseFile read_loose_file(const TreeFile& file, const std::string& name, std::string bytes);

}  // namespace kfast::repo
