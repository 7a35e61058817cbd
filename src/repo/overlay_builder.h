#pragma once

#include <string>
#include <vector>

#include "kustomize/input.h"
#include "manifest/batch.h"

namespace kfast::repo {

enum class BuildStatus : std::uint8_t { built, faulty, needs_program };

/// Builds the kustomizations of one repository. Safe to share between threads.
class OverlayBuilder {
 public:
  /// `root` is absolute. `has_absolute_names` is for findings.
  OverlayBuilder(const std::string& root, bool has_absolute_names, kustomize::ProgramOptions options);

  struct Built {
    std::vector<Batch> batches;  ///< After a failure, one with a remark that says why.
    BuildStatus status = BuildStatus::built;
  };

  /// Lets a kustomization read any file of the repository, as Flux does.
  [[nodiscard]] Built build(const std::string& folder) const;
  /// Only the files in and below its own folder, as kustomize does.
  [[nodiscard]] Built build_restricted(const std::string& folder) const;
  /// `paths` with `changes` made to them, under the name of `folder`. The result refers to `arena`.
  [[nodiscard]] Built build_changed(Arena& arena, const std::string& folder,
                                    const std::vector<std::string>& paths, Value changes) const;

  [[nodiscard]] const kustomize::Loader& loader() const { return loader_; }

 private:
  using Outcome = tl::expected<kustomize::Build, kustomize::Fault>;

  [[nodiscard]] Built taken(Outcome outcome, const std::string& folder) const;
  [[nodiscard]] Built handed_over(const std::string& folder) const;

  kustomize::Loader loader_;
  kustomize::Loader restricted_loader_;
  kustomize::ProgramOptions options_;
};

}  // namespace kfast::repo
