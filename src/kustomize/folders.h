#pragma once

#include <string>
#include <vector>

#include "kustomize/field_specs.h"
#include "kustomize/kustomization.h"
#include "kustomize/resource.h"

namespace kfast::kustomize {

constexpr std::size_t kMaxIncludeDepth = 100;

/// What a kustomization yields to the one that includes it: no hashes yet, and references as they were
/// written.
struct Base {
  std::vector<Resource> resources;
  SharedConfiguration configuration;
  std::vector<Value> vars;
};

struct Folder;

/// An entry of `resources`, `components`, `generators` or `transformers`.
struct Entry {
  Value written;
  Result<Found> found;
  Folder* folder = nullptr;  ///< If it names one.
};

/// A kustomization with its entries looked up.
struct Listing {
  Kustomization kustomization;
  std::size_t file_count = 0;  ///< Of those with a kustomization's name.
  std::vector<Entry> resources;
  std::vector<Entry> components;
  std::vector<Entry> generators;
  std::vector<Entry> transformers;
};

struct Folder {
  std::once_flag named;
  std::string path;
  Kustomization given;  ///< In place of a file. The path is empty then.
  Shared<Listing> listing;
  Shared<Base> base;
};

/// The folders of all builds. Safe to share between threads.
class Folders {
 public:
  Folder& at(const std::string& path);
  /// `named_at` is where to point if the folder has no kustomization.
  const Listing& list(Context& context, Folder& folder, Value named_at);

  /// Reads all the kustomizations that a build needs, and fails for a cycle among them. After that, builds
  /// that wait for each other's bases cannot lock up.
  void check_includes(Context& context, Folder& root);

 private:
  ByPath<Folder> folders_;
};

}  // namespace kfast::kustomize
