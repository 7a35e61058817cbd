#include "kustomize/loader.h"

#include "kustomize/builder.h"
#include "kustomize/documents.h"

namespace kfast::kustomize {

struct Loader::State {
  explicit State(const LoadOptions& options) : files(options) {}

  // `owner` keeps this state and `root` alive.
  tl::expected<Build, Fault> build(Folder& root, std::shared_ptr<const void> owner) {
    const auto memory =
        std::make_shared<std::pair<Arena, std::shared_ptr<const void>>>(Arena(), std::move(owner));
    Context context(files, memory->first);
    std::vector<Value> objects = build_folder(context, folders, root);
    const std::string& file = root.listing.result.kustomization.file;
    if (!context.failed())
      return Build{std::move(objects), std::make_shared<const Source>(file, files.sources()), memory,
                   files.copied_secrets()};
    Fault fault = *context.fault();
    if (fault.finding.location.file.empty()) fault.finding.location.file = file;
    return tl::unexpected(std::move(fault));
  }

  Files files;
  Folders folders;
};

Loader::Loader(const LoadOptions& options) : state_(std::make_shared<State>(options)) {}

tl::expected<Build, Fault> Loader::build(const std::string& folder) const {
  // A URL may hold a password, so it is not repeated.
  if (is_remote(folder))
    return tl::unexpected(Fault{Fault::Kind::needs_program, {.message = "the kustomization is remote"}});
  const Result<Found> found = state_->files.find(folder, ".");
  if (!found || !found->is_folder) {
    return tl::unexpected(
        Fault{.finding = {.location = {folder},
                          .message = found ? "this is a file; name the folder that holds the kustomization"
                                           : "cannot build this folder: " + found.error().message}});
  }
  return state_->build(state_->folders.at(found->path), state_);
}

tl::expected<Build, Fault> Loader::build_given(Value kustomization, const std::string& name) const {
  const auto owner = std::make_shared<std::pair<Folder, std::shared_ptr<State>>>();
  owner->first.given = {name, kustomization};
  owner->second = state_;
  return state_->build(owner->first, owner);
}

std::vector<Include> Loader::includes(const std::string& folder) const {
  const Result<Found> found = state_->files.find(folder, ".");
  if (!found) return {};
  std::vector<Include> all;
  for (LoadedFile* file : kustomization_files(state_->files, found->path)) {
    Arena arena;
    Context context(state_->files, arena);
    for (Include& include : list_includes(context, found->path, read_settings(context, {}, *file)))
      all.push_back(std::move(include));
  }
  return all;
}

std::string Loader::name_of(const std::string& path) const { return state_->files.name_of(path); }

}  // namespace kfast::kustomize
