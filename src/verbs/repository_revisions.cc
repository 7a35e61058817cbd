#include <filesystem>
#include <map>
#include <set>

#include "base/text.h"
#include "offline/load_kinds.h"
#include "repo/fragments.h"
#include "repo/repository_kinds.h"
#include "verbs/revisions.h"

namespace kfast {
namespace {

namespace fs = std::filesystem;

// One revision of a repository. Paths count from its root.
struct RepositorySide {
  fs::path root;
  std::map<std::string, Manifests> sets;
  std::vector<Value> unbuilt;  // What only kustomizations without a result use.
  std::set<std::string> unread_files;
  std::vector<Finding> warnings;
  std::size_t templates = 0;

  [[nodiscard]] std::string inner_path(const std::string& path) const {
    std::error_code ignored;
    return fs::absolute(path, ignored).lexically_normal().lexically_relative(root);
  }
};

// Where a folder is built several times, or its files define the same object, those go to different clusters.
void add_manifest_set(const repo::ManifestSet& set, const Selector& selector, const Criteria& criteria,
                      RepositorySide& side) {
  using enum repo::ManifestSet::Kind;
  const std::string folder = side.inner_path(set.folder);
  std::string key = folder;
  for (int number = 2; set.kind == overlay && side.sets.contains(key); ++number)
    key = fmt::format("{} ({})", folder, number);
  Manifests& manifests = side.sets[key];
  for (const Batch::Remark& remark : set.batch.remarks)
    manifests.remarks.emplace_back(remark).objects_before = 0;
  std::set<std::array<std::string_view, 4>> seen;
  for (const Object& object : set.batch.objects) {
    if (set.kind == unbuilt) side.unbuilt.push_back(object.root);
    if (set.kind == unbuilt || !selector.matches(object.root["metadata"]["labels"]) ||
        (set.kind == loose && repo::is_fragment(object, set, criteria)))
      continue;
    const bool is_first =
        seen.insert({object.group(), object.kind, object.namespace_name(), object.name()}).second;
    (is_first || set.kind == overlay ? manifests : side.sets[side.inner_path(object.source->file())])
        .objects.push_back(object);
  }
}

Result<RepositorySide> read_side(const std::string& folder, const Criteria& criteria, Revisions& revisions) {
  using enum repo::Reason;
  const Input& input = criteria.options.input;
  const Result<Selector> selector = Selector::parse(input.selector);
  if (!selector) return pass_on(selector);
  Result<repo::Repository> read =
      repo::read_repository(folder, input, [](const std::string&) { return false; });
  if (!read) return pass_on(read);
  const repo::Repository& repository = revisions.memory.emplace_back(std::move(*read));
  if (const Result<> loaded = revisions.crd_files.load(repo::kinds_in(repository), {}, criteria.known);
      !loaded)
    return pass_on(loaded);
  std::error_code ignored;
  RepositorySide side{.root = fs::canonical(folder, ignored), .warnings = repository.warnings};
  for (const repo::ManifestSet& set : repository.sets) {
    add_manifest_set(set, *selector, criteria, side);
    for (const Object& object : set.batch.objects) {
      if (object.is_crd()) revisions.crds.push_back(object.root);
    }
  }
  for (const Finding& warning : repository.warnings)
    side.unread_files.insert(side.inner_path(warning.location.file));
  for (const auto& [path, reason] : repository.other_files) {
    if (reason == template_file || reason == encrypted || reason == special_file)
      side.unread_files.insert(side.inner_path(path));
    side.templates += reason == template_file || reason == chart ? 1 : 0;
  }
  return side;
}

std::map<std::string, std::string> files_below(const fs::path& folder) {
  std::map<std::string, std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error);
       !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    std::error_code ignored;
    if (entry->path().filename() == ".git") entry.disable_recursion_pending();
    if (fs::is_regular_file(entry->symlink_status(ignored)))
      files[entry->path().lexically_relative(folder)] = read_file(entry->path()).value_or("");
  }
  return files;
}

bool has_unread_part(const Manifests& manifests) {
  return std::ranges::any_of(manifests.remarks, [](const Batch::Remark& remark) {
    return remark.hides_objects || remark.finding.severity == Severity::error;
  });
}

// Names a file that had some of these objects, and whose objects can no longer be read.
std::string lost_file(const Manifests& objects, const RepositorySide& earlier, const RepositorySide& now) {
  if (now.unread_files.empty()) return "";
  for (const Object& object : objects.objects) {
    const std::string file = earlier.inner_path(object.location().file);
    if (now.unread_files.contains(file)) return fmt::format("{} can no longer be read as manifests", file);
  }
  return "";
}

void pair_sets(RepositorySide& earlier, RepositorySide& now, Revisions& revisions) {
  for (const auto& entry : earlier.sets) now.sets.try_emplace(entry.first);
  for (auto& [folder, manifests] : now.sets) {
    Manifests& old = earlier.sets[folder];
    const bool is_unread = has_unread_part(manifests) || has_unread_part(old);
    if (!std::ranges::equal(old.objects, manifests.objects, {}, &Object::root, &Object::root) ||
        (is_unread && (earlier.unbuilt != now.unbuilt ||
                       files_below(earlier.root / folder) != files_below(now.root / folder)))) {
      std::string failure = lost_file(old, earlier, now);
      revisions.pairs.push_back({folder, std::move(old), std::move(manifests), std::move(failure)});
    } else if (is_unread) {
      revisions.findings.push_back(
          {.severity = Severity::warning,
           .location = {folder},
           .message = "not compared, since it cannot be read in full; its own files have not changed",
           .rule = id_of(Rule::incomplete_input)});
    }
  }
}

}  // namespace

Result<> read_repository_revisions(const ReviewOptions& options, Revisions& revisions) {
  const ValidateOptions& checks = options.checks;
  if (!checks.input.paths.empty() || !checks.input.kustomization.empty())
    return fail("--repo cannot be used with -f or -k; keep one");
  KnownKinds known;
  const Result<Release> release = load_release(checks, known);
  if (!release) return pass_on(release);
  const Criteria criteria{checks, known, *release};
  const Result<std::string> before =
      revisions.checkout ? revisions.checkout->place_of(checks.repository) : options.from;
  if (!before) return pass_on(before);
  std::error_code ignored;
  const bool is_new = revisions.checkout && !fs::exists(*before, ignored);
  Result<RepositorySide> earlier = is_new ? RepositorySide{*before} : read_side(*before, criteria, revisions);
  if (!earlier) return fail("the earlier revision: {}", earlier.error().message);
  Result<RepositorySide> now = read_side(checks.repository, criteria, revisions);
  if (!now) return pass_on(now);
  revisions.findings = now->warnings;
  if (now->templates > 0) {
    revisions.findings.push_back({.severity = Severity::note,
                                  .message = fmt::format("not compared: {} of charts and other templates",
                                                         counted(now->templates, "file")),
                                  .rule = id_of(Rule::not_checked)});
  }
  pair_sets(*earlier, *now, revisions);
  return {};
}

}  // namespace kfast
