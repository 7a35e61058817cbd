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
  /// The folder of a kustomization to build, in place of `paths`.
  std::string kustomization;
  /// A label selector, such as `tier=web,env!=prod`. Objects that do not match are left out.
  std::string selector;
  /// `LoadRestrictionsNone` lets a kustomization read files outside its folder.
  std::string load_restrictor;
  /// Passed on to kustomize or kubectl, which build what has `helmCharts`.
  bool enable_helm = false;
  /// A kustomize or kubectl that builds every kustomization, in place of kfast.
  std::string kustomize_program;
};

}  // namespace kfast
