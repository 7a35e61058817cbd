#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "base/files.h"

namespace kfast {

/// The files of a commit, in a temporary folder. The repository's work tree and index stay as they are.
class GitCheckout {
 public:
  /// `path` is any place in the work tree.
  static Result<GitCheckout> create(const std::string& revision, const std::string& path,
                                    const std::stop_token& stop);

  /// Where a path of the work tree lies in the checkout, whether or not the commit has it. Fails for one
  /// outside the work tree, and for one in or above a submodule, whose files the checkout lacks.
  [[nodiscard]] Result<std::string> place_of(const std::string& path) const;

  /// With `REVISION:` in place of each mention of the temporary folder.
  [[nodiscard]] std::string as_shown(std::string text) const;

 private:
  GitCheckout(TemporaryFolder folder, std::string revision)
      : folder_(std::move(folder)), revision_(std::move(revision)) {}
  [[nodiscard]] std::filesystem::path tree() const { return folder_.path() + "/tree"; }

  TemporaryFolder folder_;
  std::string revision_;
  std::filesystem::path work_tree_;
  std::vector<std::string> submodules_;
};

}  // namespace kfast
