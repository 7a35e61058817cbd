#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "repo/other_file.h"

namespace kfast::repo {

struct TreeFile {
  std::string path;
  /// The folder of the innermost Helm chart around it, or empty.
  std::string chart;
};

/// What a folder holds. All paths are absolute, have no links in them, and are within it.
struct Tree {
  struct Unread {
    std::string path;
    std::string cause;
  };

  std::vector<TreeFile> files;  ///< YAML and JSON.
  /// The kustomization file of each folder that has one.
  std::map<std::string, std::string> kustomizations;
  std::set<std::string> components;  ///< Those among them that are of this kind.
  std::vector<OtherFile> others;
  /// What may hold manifests and cannot be looked into.
  std::vector<Unread> unread;
  /// The top of the git work tree, which may be above the folder; else the folder.
  std::string top;

  [[nodiscard]] std::vector<std::string> kustomization_folders() const;
};

/// Opens only regular files, and follows no link out of `root`, which has none in it.
Tree list_tree(const std::string& root, const std::function<bool(const std::string& path)>& is_left_out);

std::string_view parent_of(std::string_view path);
std::string_view file_name_of(std::string_view path);

}  // namespace kfast::repo
