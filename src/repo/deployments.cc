#include "repo/deployments.h"

#include <filesystem>

#include "base/text.h"
#include "kustomize/files.h"
#include "repo/tree.h"
#include "value/edit.h"

namespace kfast::repo {
namespace {

namespace fs = std::filesystem;

// What `flux bootstrap` calls the repository that it works from.
constexpr std::string_view kOwnSource = "flux-system";

Value components_in(Arena& arena, const std::string& folder, Value settings) {
  std::vector<Value> entries;
  for (const Value entry : settings["components"].items()) {
    const fs::path path = (fs::path(folder) / entry.text()).lexically_normal();
    if (std::error_code ignored; settings["ignoreMissingComponents"].is_true() && !fs::exists(path, ignored))
      continue;
    entries.push_back(kustomize::is_remote(entry.text()) ? entry
                                                         : path_entry(arena, path).at_offset(entry.offset()));
  }
  return entries.empty() ? Value() : Value::of_list(arena, entries);
}

// Flux and Argo CD have these two in the same form.
MapBuilder patches_and_components(Arena& arena, const std::string& folder, Value settings) {
  std::vector<Value> patches;
  for (const Value patch : settings["patches"].items()) {
    const std::string_view path = patch["path"].text();
    patches.push_back(
        path.empty() ? patch
                     : with(arena, patch, "path",
                            path_entry(arena, fs::path(folder) / path).at_offset(patch["path"].offset())));
  }
  return MapBuilder()
      .add("patches", patches.empty() ? Value() : Value::of_list(arena, patches))
      .add("components", components_in(arena, folder, settings));
}

Value flux_changes(Arena& arena, const std::string& folder, Value spec) {
  MapBuilder changes = patches_and_components(arena, folder, spec);
  for (const std::string_view key : {"namePrefix", "nameSuffix", "images"}) {
    if (spec[key].is_set()) changes.add(key, spec[key]);
  }
  if (!spec["targetNamespace"].text().empty()) changes.add("namespace", spec["targetNamespace"]);
  return changes.empty() ? Value() : changes.build(arena);
}

}  // namespace

bool is_flux_kustomization(const Object& object) {
  return object.is("kustomize.toolkit.fluxcd.io", "Kustomization");
}

Value path_entry(Arena& arena, const std::string& path) {
  std::error_code ignored;
  const std::string relative = fs::path(path).lexically_relative(fs::current_path(ignored));
  // So that no name can pass for a URL.
  return Value::of_string(arena.copy(relative.starts_with('.') ? relative : "./" + relative));
}

void DeploymentFinder::learn_sources(std::span<const Object> objects) {
  for (const Object& object : objects) {
    if (!object.is("source.toolkit.fluxcd.io", "GitRepository")) continue;
    const std::string url = to_lower(folder_name(object.root["spec"]["url"].text()));
    std::string_view name = file_name_of(url);
    if (name.ends_with(".git")) name.remove_suffix(4);
    repository_of_source_.emplace(object.name(), name);
  }
}

// Any repository has a top folder, so that path alone shows nothing.
bool DeploymentFinder::is_own_source(Value reference, std::string_view path) const {
  if (reference["name"].text() == kOwnSource) return true;
  const auto named = repository_of_source_.find(reference["name"].text());
  const auto own = repository_of_source_.find(kOwnSource);
  if (named != repository_of_source_.end() && own != repository_of_source_.end())
    return named->second == own->second;
  return folder_name(path) != "." && path != "/";
}

// Empty if there is none.
std::string DeploymentFinder::folder_at(std::string_view path) const {
  for (const std::string& start : {top_, root_}) {
    std::error_code ignored;
    std::string folder = fs::canonical(fmt::format("{}/{}", start, path), ignored);
    if (kustomize::is_within(folder, root_) && fs::is_directory(folder, ignored)) return folder;
  }
  return {};
}

std::vector<Deployment> DeploymentFinder::deployments_of(Arena& arena, const Object& object) const {
  const Value spec = object.root["spec"];
  std::vector<Deployment> found;
  if (is_flux_kustomization(object) && is_own_source(spec["sourceRef"], spec["path"].text())) {
    const std::string folder = folder_at(spec["path"].text());
    if (!folder.empty()) found.push_back({folder, flux_changes(arena, folder, spec)});
  }
  if (!object.is("argoproj.io", "Application")) return found;
  const Value only = spec["source"];
  for (const Value source : spec["sources"].size() > 0 ? spec["sources"].items() : std::span(&only, 1)) {
    const std::string_view path = source["path"].text();
    const std::string folder = is_own_source({}, path) ? folder_at(path) : "";
    if (folder.empty()) continue;
    const MapBuilder changes = patches_and_components(arena, folder, source["kustomize"]);
    found.push_back({folder, changes.empty() ? Value() : changes.build(arena)});
  }
  return found;
}

}  // namespace kfast::repo
