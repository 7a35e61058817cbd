#include "repo/tree.h"

#include <re2/re2.h>

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "kustomize/files.h"
#include "manifest/paths.h"
#include "repo/git_ignore.h"

namespace kfast::repo {
namespace {

namespace fs = std::filesystem;

// As in git, a link does not count.
std::string ignore_file_text(const fs::path& path) {
  constexpr std::uintmax_t kLargest = 256 << 10;
  std::error_code error;
  if (fs::canonical(path, error) != path || !fs::is_regular_file(path, error) ||
      fs::file_size(path, error) > kLargest)
    return {};
  return read_file(path).value_or("");
}

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

fs::path top_of_work_tree(const fs::path& root) {
  for (fs::path folder = root;; folder = folder.parent_path()) {
    if (is_present(folder / ".git")) return folder;
    if (!folder.has_relative_path()) return root;
  }
}

// Whoever names an ignored folder wants it read, so nothing from above holds there.
GitIgnore ignore_files_above(const fs::path& top, const fs::path& root) {
  GitIgnore ignore;
  ignore.push(top.native(), ignore_file_text(top / ".git/info/exclude"));
  if (top == root) return ignore;
  fs::path folder = top;
  for (const fs::path& name : root.lexically_relative(top)) {
    ignore.push(folder.native(), ignore_file_text(folder / ".gitignore"));
    folder /= name;
    if (ignore.ignores(folder.native(), true)) return {};
  }
  return ignore;
}

class TreeLister {
 public:
  TreeLister(const std::string& root, const std::function<bool(const std::string&)>& is_left_out)
      : root_(root),
        is_left_out_(is_left_out),
        tree_{.top = top_of_work_tree(root)},
        ignore_(ignore_files_above(tree_.top, root)) {}

  Tree list() && {
    add_folder(root_, "");
    std::ranges::sort(tree_.files, {}, &TreeFile::path);
    const auto is_same = [](const TreeFile& a, const TreeFile& b) { return a.path == b.path; };
    tree_.files.erase(std::unique(tree_.files.begin(), tree_.files.end(), is_same), tree_.files.end());
    return std::move(tree_);
  }

 private:
  void add_folder(const fs::path& folder, std::string chart) {
    std::error_code error;
    std::vector<fs::directory_entry> entries;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error))
      entries.push_back(*entry);
    if (error) tree_.unread.push_back({folder, "this folder cannot be listed: " + to_lower(error.message())});
    std::sort(entries.begin(), entries.end());
    const auto has = [&](std::string_view name) {
      return std::ranges::any_of(
          entries, [&](const fs::directory_entry& one) { return file_name_of(one.path().native()) == name; });
    };
    if (has("Chart.yaml")) chart = folder;
    ignore_.push(folder.native(), has(".gitignore") ? ignore_file_text(folder / ".gitignore") : "");
    for (const fs::directory_entry& entry : entries) add_entry(entry, chart);
    ignore_.pop();
  }

  void add_entry(const fs::directory_entry& entry, const std::string& chart) {
    std::error_code ignored;
    const std::string& path = entry.path().native();
    const bool is_link = entry.is_symlink(ignored);
    const bool is_folder = entry.is_directory(ignored);
    const bool is_wanted = has_manifest_ending(path) || kustomize::is_kustomization_name(file_name_of(path));
    if (file_name_of(path) == ".git" || (!is_folder && !is_wanted)) return;
    if (ignore_.ignores(path, is_folder && !is_link))
      return tree_.others.push_back({path, Reason::ignored_by_git});
    if (is_left_out_(is_folder ? path + "/" : path))
      return tree_.others.push_back({path, Reason::ignored_by_flag});
    const std::string real = is_link ? fs::canonical(path, ignored).native() : path;
    if (!kustomize::is_within(real, root_))
      return tree_.unread.push_back({path, "this link leads nowhere or out of the repository"});
    // What a link leads to is found under its own name.
    if (is_folder) return is_link ? void() : add_folder(path, chart);
    if (!entry.is_regular_file(ignored)) return tree_.others.push_back({path, Reason::special_file});
    const bool is_template = !chart.empty() && kustomize::is_within(path, chart + "/templates");
    if (kustomize::is_kustomization_name(file_name_of(path)) && !is_template) {
      add_kustomization(parent_of(path), real);
    } else if (!is_link || !has_manifest_ending(real)) {
      tree_.files.push_back({real, chart});
    }
  }

  void add_kustomization(std::string_view folder, const std::string& file) {
    static const RE2 kComponent(R"((?m)(^|\A\s*\{([^{}]*,)?\s*)["']?kind["']?:\s*["']?Component\b)");
    static const RE2 kFluxObject(R"((?m)^apiVersion:\s*["']?kustomize\.toolkit\.fluxcd\.io/)");
    const std::string text = read_file(file).value_or("");
    // Flux has a kind of this name too, and people name its file after it.
    if (RE2::PartialMatch(text, kFluxObject)) return tree_.files.push_back({file});
    if (RE2::PartialMatch(text, kComponent)) tree_.components.emplace(folder);
    tree_.kustomizations.emplace(folder, file);
  }

  const std::string& root_;
  const std::function<bool(const std::string&)>& is_left_out_;
  Tree tree_;
  GitIgnore ignore_;
};

}  // namespace

std::vector<std::string> Tree::kustomization_folders() const {
  std::vector<std::string> folders;
  folders.reserve(kustomizations.size());
  for (const auto& entry : kustomizations) folders.push_back(entry.first);
  return folders;
}

Tree list_tree(const std::string& root, const std::function<bool(const std::string& path)>& is_left_out) {
  return TreeLister(root, is_left_out).list();
}

std::string_view parent_of(std::string_view path) {
  return path.substr(0, std::max<std::size_t>(path.rfind('/'), 1));
}

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace kfast::repo
