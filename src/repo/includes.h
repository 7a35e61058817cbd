#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "kustomize/loader.h"

namespace kfast::repo {

/// Which kustomizations include which, and what files they use.
class Includes {
 public:
  Includes(const kustomize::Loader& loader, const std::vector<std::string>& folders);

  /// Those that no other one includes, and one from each cycle that none of those leads to.
  [[nodiscard]] std::vector<std::string> top_folders() const;
  /// The folder and all that it includes, at any depth.
  [[nodiscard]] std::set<std::string> reached_from(const std::string& folder) const;
  /// The files of objects among all that.
  [[nodiscard]] std::set<std::string> resources_of(const std::string& folder) const;
  /// Whether it has a file that LoadRestrictionsRootOnly forbids.
  [[nodiscard]] bool reads_outside_own_folder(const std::string& folder) const;

  /// Each file that a kustomization names.
  [[nodiscard]] const std::map<std::string, kustomize::Include::Role>& files() const { return files_; }

 private:
  [[nodiscard]] std::span<const kustomize::Include> named_by(const std::string& folder) const;
  /// False if `start` was reached already.
  bool reach(const std::string& start, std::set<std::string>& reached) const;

  std::map<std::string, std::vector<kustomize::Include>> named_by_;
  std::map<std::string, kustomize::Include::Role> files_;
};

}  // namespace kfast::repo
