#pragma once

#include "cli/command.h"
#include "kfast/input.h"

namespace kfast::cli {

/// `flags` with those that say where manifests come from before them.
inline std::vector<Flag> with_input_flags(Input& input, const std::vector<Flag>& flags) {
  std::vector<Flag> all = {
      {"filename", 'f', &input.paths, "FILE", "A file, folder, glob or URL to read; - is stdin", "", true},
      {"recursive", 'R', &input.recursive, "", "Also read the folders inside folders"},
      {"kustomize", 'k', &input.kustomization, "DIR", "Build this folder with kustomize or kubectl"},
      {"selector", 'l', &input.selector, "LABELS", "Keep only objects with these labels, as in app=web"},
  };
  all.insert(all.end(), flags.begin(), flags.end());
  return all;
}

/// Adds paths that were given without -f. If all were, their folders are read whole.
inline void add_path_arguments(Input& input, const std::vector<std::string>& paths) {
  input.recursive = input.recursive || (!paths.empty() && input.paths.empty());
  input.paths.insert(input.paths.end(), paths.begin(), paths.end());
}

}  // namespace kfast::cli
