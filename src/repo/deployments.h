#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "manifest/object.h"

namespace kfast::repo {

/// A folder of the repository that a Flux Kustomization or an Argo CD Application has applied.
struct Deployment {
  std::string folder;
  /// What it does to the folder's objects, as fields of a kustomization. Absent if that is nothing that could
  /// complete or break one.
  Value changes;
};

bool is_flux_kustomization(const Object& object);

class DeploymentFinder {
 public:
  /// Paths count from `top`, or else from `root`, and must lead to a folder in `root`.
  DeploymentFinder(std::string root, std::string top) : root_(std::move(root)), top_(std::move(top)) {}

  /// Notes the Flux sources among the objects, to tell other repositories from this one.
  void learn_sources(std::span<const Object> objects);
  /// The paths in `changes` start at the working directory.
  std::vector<Deployment> deployments_of(Arena& arena, const Object& object) const;

 private:
  [[nodiscard]] bool is_own_source(Value reference, std::string_view path) const;
  [[nodiscard]] std::string folder_at(std::string_view path) const;

  std::string root_;
  std::string top_;
  std::map<std::string, std::string, std::less<>> repository_of_source_;
};

/// An absolute path as a kustomization in the working directory names it.
Value path_entry(Arena& arena, const std::string& path);

}  // namespace kfast::repo
