#include "repo/includes.h"

#include <algorithm>

#include "base/all_cores.h"
#include "kustomize/files.h"

namespace kfast::repo {

using kustomize::Include;

Includes::Includes(const kustomize::Loader& loader, const std::vector<std::string>& folders) {
  // An ignored folder is not among the first, but may be included, and include others.
  for (std::vector<std::string> next = folders; !next.empty();) {
    auto lists = map_on_all_cores(next, [&](const std::string& folder) { return loader.includes(folder); });
    for (std::size_t i = 0; i < next.size(); ++i) named_by_[next[i]] = lists[i];
    next.clear();
    for (const std::vector<Include>& list : lists) {
      for (const Include& include : list) {
        if (include.role != Include::Role::kustomization) {
          Include::Role& role = files_.try_emplace(include.path, include.role).first->second;
          role = std::min(role, include.role);
        } else if (named_by_.try_emplace(include.path).second) {
          next.push_back(include.path);
        }
      }
    }
  }
}

std::span<const Include> Includes::named_by(const std::string& folder) const {
  const auto found = named_by_.find(folder);
  return found == named_by_.end() ? std::span<const Include>() : found->second;
}

bool Includes::reach(const std::string& start, std::set<std::string>& reached) const {
  if (!reached.insert(start).second) return false;
  for (std::vector<const std::string*> open = {&start}; !open.empty();) {
    const std::span<const Include> list = named_by(*open.back());
    open.pop_back();
    for (const Include& include : list) {
      if (include.role == Include::Role::kustomization && reached.insert(include.path).second)
        open.push_back(&include.path);
    }
  }
  return true;
}

std::vector<std::string> Includes::top_folders() const {
  // Whatever starts a search is either a top, or is reached from one that starts later.
  std::set<std::string> reached;
  std::vector<std::string> starts;
  for (const auto& entry : named_by_) {
    if (reach(entry.first, reached)) starts.push_back(entry.first);
  }
  reached.clear();
  std::vector<std::string> tops;
  std::ranges::reverse(starts);
  for (const std::string& start : starts) {
    if (reach(start, reached)) tops.push_back(start);
  }
  std::ranges::reverse(tops);
  return tops;
}

std::set<std::string> Includes::reached_from(const std::string& folder) const {
  std::set<std::string> reached;
  reach(folder, reached);
  return reached;
}

std::set<std::string> Includes::resources_of(const std::string& folder) const {
  std::set<std::string> resources;
  for (const std::string& reached : reached_from(folder)) {
    for (const Include& include : named_by(reached)) {
      if (include.role == Include::Role::resource) resources.insert(include.path);
    }
  }
  return resources;
}

bool Includes::reads_outside_own_folder(const std::string& folder) const {
  return std::ranges::any_of(reached_from(folder), [&](const std::string& reached) {
    return std::ranges::any_of(named_by(reached), [&](const Include& include) {
      return include.role != Include::Role::kustomization && !kustomize::is_within(include.path, reached);
    });
  });
}

}  // namespace kfast::repo
