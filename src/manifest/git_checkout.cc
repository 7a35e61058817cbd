#include "manifest/git_checkout.h"

#include "base/process.h"
#include "base/text.h"

namespace kfast {
namespace {

// A link at its end may lead elsewhere in the other revision, so that one is not followed.
std::filesystem::path with_real_folders(const std::string& path) {
  std::error_code ignored;
  std::filesystem::path whole = std::filesystem::absolute(path, ignored);
  if (!std::filesystem::is_symlink(whole, ignored)) return std::filesystem::weakly_canonical(whole, ignored);
  return std::filesystem::weakly_canonical(whole.parent_path(), ignored) / whole.filename();
}

bool is_in_or_at(const std::string& inner, const std::string& outer) {
  return outer == "." || (inner + "/").starts_with(outer + "/");
}

}  // namespace

Result<GitCheckout> GitCheckout::create(const std::string& revision, const std::string& path,
                                        const std::stop_token& stop) {
  Result<TemporaryFolder> folder = TemporaryFolder::create("kfast-revision-");
  if (!folder) return pass_on(folder);
  GitCheckout checkout(std::move(*folder), revision);
  std::filesystem::path place = with_real_folders(path);
  for (std::error_code ignored;
       !std::filesystem::is_directory(std::filesystem::symlink_status(place, ignored)) &&
       place.has_relative_path();)
    place = place.parent_path();
  const auto git = [&](std::vector<std::string> arguments,
                       const std::string& failure) -> Result<std::string> {
    // With an index of its own and these settings, git writes nothing to the repository and runs no hook.
    arguments.insert(arguments.begin(),
                     {"git", "-C", place, "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false",
                      "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"});
    Result<Finished> run = run_command(
        {std::move(arguments), {"GIT_INDEX_FILE=" + checkout.folder_.path() + "/index"}, false, false, stop});
    if (!run) return fail("--from-git: {}", run.error().message);
    if (run->exit_status != 0) return fail("--from-git: {}", failure);
    if (run->output.ends_with('\n')) run->output.pop_back();
    return std::move(run->output);
  };
  const Result<std::string> top = git({"rev-parse", "--show-toplevel"}, path + " is not in a git repository");
  if (!top) return pass_on(top);
  place = checkout.work_tree_ = *top;
  const Result<std::string> tree =
      git({"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{tree}"},
          fmt::format("git does not know the revision {}; in a shallow clone, fetch it first",
                      in_quotes(revision)));
  if (!tree) return pass_on(tree);
  const std::string failure = fmt::format("git could not read the files of {}", in_quotes(revision));
  Result<std::string> step = git({"read-tree", *tree}, failure);
  if (step) step = git({"checkout-index", "--all", "--prefix=" + checkout.tree().string() + "/"}, failure);
  if (step) step = git({"ls-files", "--stage", "-z"}, failure);
  if (!step) return pass_on(step);
  for (const std::string_view entry : split(*step, '\0')) {
    if (entry.starts_with("160000 ")) checkout.submodules_.emplace_back(cut(entry, '\t').second);
  }
  // Paths in a repository, and what git ignores, count from the folder that has this.
  std::error_code unused;
  std::filesystem::create_directories(checkout.tree() / ".git/info", unused);
  std::filesystem::copy_file(checkout.work_tree_ / ".git/info/exclude", checkout.tree() / ".git/info/exclude",
                             unused);
  return checkout;
}

Result<std::string> GitCheckout::place_of(const std::string& path) const {
  std::string inner = with_real_folders(path).lexically_relative(work_tree_).lexically_normal();
  if (inner.ends_with('/')) inner.pop_back();
  if (inner.empty() || is_in_or_at(inner, ".."))
    return fail("--from-git: {} is outside the repository {}", path, work_tree_.string());
  for (const std::string& submodule : submodules_) {
    if (is_in_or_at(inner, submodule) || is_in_or_at(submodule, inner))
      return fail("--from-git cannot read the submodule {}; check the revision out, and give it with --from",
                  submodule);
  }
  return (tree() / inner).lexically_normal();
}

std::string GitCheckout::as_shown(std::string text) const {
  replace_all(text, tree().string() + "/", revision_ + ":");
  return text;
}

}  // namespace kfast
