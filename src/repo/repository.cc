#include "repo/repository.h"

#include <filesystem>
#include <set>

#include "base/all_cores.h"
#include "base/files.h"
#include "kustomize/files.h"
#include "repo/batches.h"
#include "repo/deployments.h"
#include "repo/includes.h"
#include "repo/loose_file.h"
#include "repo/overlay_builder.h"
#include "value/json_writer.h"

namespace kfast::repo {
namespace {

using SetKind = ManifestSet::Kind;

// Deployments that lead to further ones. Real repositories have three or four levels.
constexpr int kMostDeploymentLevels = 10;
constexpr std::size_t kMostChangedBuilds = 10'000;

Reason reason_of_role(kustomize::Include::Role role) {
  using enum kustomize::Include::Role;
  return role == patch             ? Reason::patch
         : role == generator_input ? Reason::generator_input
                                   : Reason::kustomize_settings;
}

void keep_only_syntax_errors(Batch& batch) {
  std::erase_if(batch.remarks,
                [](const Batch::Remark& one) { return one.damage != Batch::Remark::Damage::syntax; });
}

class RepositoryReader {
 public:
  RepositoryReader(const std::string& root, const OverlayBuilder& builder, Tree tree)
      : root_(root),
        builder_(builder),
        tree_(std::move(tree)),
        finder_(root, tree_.top),
        includes_(builder.loader(), tree_.kustomization_folders()) {}

  Repository read(const Input& input) && {
    std::vector<std::string> tops = includes_.top_folders();
    std::erase_if(tops, [&](const std::string& folder) { return tree_.components.contains(folder); });
    add_overlays(tops);
    read_loose_files();
    follow_deployments();
    const bool restricts_files =
        input.load_restrictor.empty() ? !has_flux_ : input.load_restrictor != "LoadRestrictionsNone";
    if (restricts_files && input.kustomize_program.empty()) restrict_files();
    note_unused_components();
    return finish();
  }

 private:
  // The objects of one build or one file.
  struct Part {
    SetKind kind;
    std::string path;
    Batch batch;
    bool is_changed = false;  // By a deployment.
  };

  [[nodiscard]] std::string name_of(const std::string& path) const { return builder_.loader().name_of(path); }

  Batch keep(std::vector<Batch> batches) {
    Batch whole;
    for (Batch& batch : batches) append_batch(whole, repository_.memory.emplace_back(std::move(batch)));
    return whole;
  }

  void add_overlays(const std::vector<std::string>& folders) {
    auto builds =
        map_on_all_cores(folders, [this](const std::string& folder) { return builder_.build(folder); });
    for (std::size_t i = 0; i < folders.size(); ++i) {
      built_.insert(folders[i]);
      parts_.push_back({SetKind::overlay, folders[i], keep(std::move(builds[i].batches))});
      if (builds[i].status != BuildStatus::built) add_unbuilt(folders[i]);
    }
  }

  // Their CRDs and deployments still count, and so does their syntax.
  void add_unbuilt(const std::string& folder) {
    for (const std::string& path : includes_.resources_of(folder)) {
      if (!unbuilt_.insert(path).second) continue;
      Batch batch = keep(parse_chunks(split_text(name_of(path), read_file(path).value_or(""))));
      keep_only_syntax_errors(batch);
      parts_.push_back({SetKind::unbuilt, path, std::move(batch)});
    }
  }

  void read_loose_files() {
    std::vector<TreeFile> files;
    for (TreeFile& file : tree_.files) {
      const auto use = includes_.files().find(file.path);
      if (use == includes_.files().end()) {
        files.push_back(std::move(file));
      } else if (use->second != kustomize::Include::Role::resource) {
        tree_.others.push_back({file.path, reason_of_role(use->second)});
      }
    }
    auto read = map_on_all_cores(files, [this](const TreeFile& file) {
      return read_file(file.path).map(
          [&](std::string bytes) { return read_loose_file(file, name_of(file.path), std::move(bytes)); });
    });
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (!read[i]) {
        tree_.unread.push_back({files[i].path, read[i].error().message});
      } else if (read[i]->reason) {
        tree_.others.push_back({files[i].path, *read[i]->reason});
      } else {
        keep(std::move(read[i]->memory));
        parts_.push_back({SetKind::loose, files[i].path, std::move(read[i]->manifests)});
      }
    }
  }

  void follow_deployments() {
    std::size_t done = 0;
    for (int level = 0; level < kMostDeploymentLevels && done < parts_.size(); ++level) {
      for (const Part& part : std::span(parts_).subspan(done)) finder_.learn_sources(part.batch.objects);
      std::vector<Deployment> changed;
      std::vector<std::string> plain;
      for (; done < parts_.size(); ++done) {
        for (Deployment& one : deployments_in(parts_[done])) {
          if (!deployed_.emplace(one.folder, one.changes.exists() ? to_json(one.changes) : "").second)
            continue;
          if (one.changes.exists()) {
            changed.push_back(std::move(one));
          } else if (is_kustomization(one.folder) && !built_.contains(one.folder)) {
            plain.push_back(one.folder);
          }
        }
      }
      add_overlays(plain);
      add_changed(std::move(changed));
    }
    for (Part& part : parts_) {
      if (part.is_changed || !changed_paths_.contains(part.path) || deployed_.contains({part.path, ""}))
        continue;
      // As it stands, it goes to no cluster.
      part.kind = SetKind::unbuilt;
      keep_only_syntax_errors(part.batch);
    }
  }

  [[nodiscard]] bool is_kustomization(const std::string& folder) const {
    return tree_.kustomizations.contains(folder) && !tree_.components.contains(folder);
  }

  std::vector<Deployment> deployments_among(std::span<const Object> objects) {
    std::vector<Deployment> all;
    for (const Object& object : objects) {
      has_flux_ = has_flux_ || is_flux_kustomization(object);
      std::ranges::move(finder_.deployments_of(repository_.arena, object), std::back_inserter(all));
    }
    return all;
  }

  std::vector<Deployment> deployments_in(const Part& part) {
    std::vector<Deployment> all = deployments_among(part.batch.objects);
    const auto has_changes = [](const Deployment& one) { return one.changes.exists(); };
    const bool is_from_program =
        part.kind == SetKind::overlay && !all.empty() && !part.batch.source->text().empty();
    if (is_from_program) std::erase_if(all, has_changes);
    if (part.kind == SetKind::overlay || std::ranges::none_of(all, has_changes)) return all;
    // A patch keeps its place only if the builder has read it.
    return deployments_among(
        keep(builder_.build_changed(repository_.arena, root_, {part.path}, {}).batches).objects);
  }

  // Without a kustomization, Flux takes all manifests in and below a folder, and the kustomizations there.
  [[nodiscard]] std::vector<std::string> contents_of(const std::string& folder) const {
    if (is_kustomization(folder)) return {folder};
    std::vector<std::string> paths;
    const auto is_new = [&](const std::string& path) {
      return kustomize::is_within(path, folder) && !has_kustomization_from(parent_of(path), folder);
    };
    for (const auto& entry : tree_.kustomizations) {
      if (is_kustomization(entry.first) && is_new(entry.first)) paths.push_back(entry.first);
    }
    for (const Part& part : parts_) {
      if (part.kind == SetKind::loose && is_new(part.path)) paths.push_back(part.path);
    }
    return paths;
  }

  // Flux runs a deployment's components before the folder's own edits, and kfast runs them after.
  [[nodiscard]] bool fails_in_own_kustomization(const OverlayBuilder::Built& built,
                                                const std::string& folder) const {
    if (built.status != BuildStatus::faulty || !is_kustomization(folder)) return false;
    const std::string file = name_of(tree_.kustomizations.at(folder));
    return std::ranges::any_of(built.batches, [&](const Batch& batch) {
      return std::ranges::any_of(batch.remarks,
                                 [&](const Batch::Remark& one) { return one.finding.location.file == file; });
    });
  }

  void add_changed(std::vector<Deployment> deployments) {
    for (; !deployments.empty() && deployed_.size() > kMostChangedBuilds; deployments.pop_back())
      tree_.unread.push_back({deployments.back().folder,
                              fmt::format("its deployment is past the limit of {}", kMostChangedBuilds)});
    auto builds = map_on_all_cores(deployments, [this](const Deployment& one) {
      Batch memory;
      std::vector<std::string> paths = contents_of(one.folder);
      OverlayBuilder::Built built = builder_.build_changed(memory.arena, one.folder, paths, one.changes);
      built.batches.push_back(std::move(memory));
      return std::pair(std::move(paths), std::move(built));
    });
    for (std::size_t i = 0; i < deployments.size(); ++i) {
      auto& [paths, built] = builds[i];
      const Value changes = deployments[i].changes;
      // Without these two, what is in the folder can be judged as it stands.
      const bool may_complete = changes["patches"].exists() || changes["components"].exists();
      if (changes["components"].exists() && fails_in_own_kustomization(built, deployments[i].folder)) {
        tree_.unread.push_back(
            {deployments[i].folder, "its kustomization may rest on the components of its deployment"});
        changed_paths_.insert(paths.begin(), paths.end());
        continue;
      }
      if (paths.empty() || (built.status == BuildStatus::needs_program && !may_complete)) continue;
      parts_.push_back({SetKind::overlay, deployments[i].folder, keep(std::move(built.batches)), true});
      changed_paths_.insert(paths.begin(), paths.end());
      for (const Value component : changes["components"].items()) {
        std::error_code ignored;
        components_in_use_.insert(std::filesystem::canonical(component.text(), ignored));
      }
    }
  }

  void restrict_files() {
    for (Part& part : parts_) {
      if (part.kind != SetKind::overlay || part.is_changed || !includes_.reads_outside_own_folder(part.path))
        continue;
      OverlayBuilder::Built built = builder_.build_restricted(part.path);
      if (built.status == BuildStatus::faulty) part.batch = keep(std::move(built.batches));
    }
  }

  void note_unused_components() {
    std::set<std::string> used;
    for (const std::set<std::string>* folders : {&built_, &changed_paths_, &components_in_use_}) {
      for (const std::string& folder : *folders) {
        if (!tree_.kustomizations.contains(folder)) continue;
        for (const std::string& reached : includes_.reached_from(folder)) used.insert(reached);
      }
    }
    for (const std::string& folder : includes_.top_folders()) {
      if (!tree_.components.contains(folder) || components_in_use_.contains(folder)) continue;
      tree_.others.push_back({tree_.kustomizations.at(folder), Reason::unused_component});
      add_unbuilt(folder);
      for (const std::string& base : includes_.reached_from(folder)) {
        if (is_kustomization(base) && used.insert(base).second)
          tree_.unread.push_back({base, "only a component that no overlay uses includes it"});
      }
    }
  }

  [[nodiscard]] bool has_kustomization_from(std::string_view folder, std::string_view outermost) const {
    for (; !tree_.kustomizations.contains(std::string(folder)); folder = parent_of(folder)) {
      if (folder.size() <= outermost.size()) return false;
    }
    return true;
  }

  Repository finish() {
    const auto folder_of = [](const Part& part) {
      return part.kind == SetKind::overlay ? std::string_view(part.path) : parent_of(part.path);
    };
    std::ranges::stable_sort(parts_, {}, [&](const Part& part) {
      return std::pair(part.kind == SetKind::unbuilt, std::pair(folder_of(part), part.kind));
    });
    std::vector<ManifestSet>& sets = repository_.sets;
    for (const Part& part : parts_) {
      const std::string folder(folder_of(part));
      const bool is_loose = part.kind == SetKind::loose;
      if (!is_loose || sets.empty() || sets.back().kind != part.kind || sets.back().folder != folder)
        sets.push_back({part.kind, folder, {}, is_loose && has_kustomization_from(folder, root_)});
      append_batch(sets.back().batch, part.batch);
    }
    for (const auto& [path, reason] : tree_.others)
      repository_.other_files.push_back({name_of(path), reason});
    for (const auto& [path, cause] : tree_.unread) {
      repository_.warnings.push_back({.severity = Severity::warning,
                                      .location = {name_of(path)},
                                      .message = "not checked: " + cause,
                                      .rule = id_of(Rule::incomplete_input)});
    }
    return std::move(repository_);
  }

  const std::string& root_;
  const OverlayBuilder& builder_;
  Tree tree_;
  DeploymentFinder finder_;
  Includes includes_;
  Repository repository_;
  std::vector<Part> parts_;
  std::set<std::string> built_;
  std::set<std::string> unbuilt_;
  std::set<std::pair<std::string, std::string>> deployed_;  // Folder and changes.
  std::set<std::string> changed_paths_;
  std::set<std::string> components_in_use_;
  bool has_flux_ = false;
};

}  // namespace

Result<Repository> read_repository(const std::string& folder, const Input& input,
                                   const std::function<bool(const std::string&)>& is_left_out) {
  std::error_code error;
  const std::string root = std::filesystem::canonical(folder, error);
  if (error || !std::filesystem::is_directory(root, error))
    return fail("--repo: there is no folder \"{}\"", folder);
  Result<kustomize::ProgramOptions> options = kustomize::program_options(input);
  if (!options) return pass_on(options);
  const OverlayBuilder builder(root, folder.starts_with('/'), std::move(*options));
  Tree tree =
      list_tree(root, [&](const std::string& path) { return is_left_out(builder.loader().name_of(path)); });
  return RepositoryReader(root, builder, std::move(tree)).read(input);
}

}  // namespace kfast::repo
