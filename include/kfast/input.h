#pragma once

#include <string>
#include <vector>

namespace kfast {

/// Where manifests come from.
struct Input {
  /// Files, folders, glob patterns, http(s) URLs, and `-` for standard input.
  std::vector<std::string> paths;
  /// Also read the folders inside folders.
  bool recursive = false;
  /// A folder to build with kustomize, in place of `paths`.
  std::string kustomization;
  /// A label selector, such as `tier=web,env!=prod`. Objects that do not match are left out.
  std::string selector;
};

}  // namespace kfast
