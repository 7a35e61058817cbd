#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <variant>

#include "kustomize/loader.h"

namespace kfast::kustomize {

struct ProgramOptions {
  bool restricts_files = true;
  bool enables_helm = false;
  std::string program;  ///< If given, this kustomize or kubectl builds everything.
  std::stop_token stop;
  std::string output_folder;  ///< If given, another program writes its files there and prints nothing.
};

/// The objects of a build in memory, or the YAML that another program printed.
using Rendering = std::variant<Build, std::string>;

/// Builds in memory, or else with `kustomize` or `kubectl` from PATH, after a note that says why.
tl::expected<Rendering, Finding> build_or_hand_over(const std::string& folder, const ProgramOptions& options,
                                                    const std::function<void(const Finding&)>& on_note);

}  // namespace kfast::kustomize
