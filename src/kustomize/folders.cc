#include "kustomize/folders.h"

#include <map>
#include <set>

#include "base/text.h"

namespace kfast::kustomize {
namespace {

class IncludeCheck {
 public:
  IncludeCheck(Context& context, Folders& folders) : context_(context), folders_(folders) {}

  void run(Folder& root) {
    visit(root, {}, 0);
    // To kustomize it is a cycle too if a folder leads to one that holds it.
    for (const auto& [path, node] : nodes_) {
      for (std::string_view above = path; !above.empty() && !context_.failed();) {
        above = above.substr(0, above.rfind('/'));
        std::set<std::string_view> seen;
        if (above != root.path && nodes_.contains(above)) search(path, path, above, seen);
      }
    }
  }

 private:
  struct Node {
    std::vector<const Entry*> below;
    std::size_t height = 0;  // 0 while it is being visited.
  };

  std::size_t visit(Folder& folder, Value named_at, std::size_t depth) {
    const auto [known, is_new] = nodes_.try_emplace(folder.path);
    Node& node = known->second;
    if (!is_new && node.height == 0)
      context_.fail(named_at, "a cycle: {} includes itself by way of this entry",
                    context_.files.name_of(folder.path));
    if (depth + node.height > kMaxIncludeDepth)
      context_.fail(named_at, "kustomizations include each other deeper than the limit of {} levels",
                    kMaxIncludeDepth);
    if (!is_new || context_.failed()) return node.height;
    const Listing& listing = folders_.list(context_, folder, named_at);
    std::size_t height = 1;
    for (const auto* entries :
         {&listing.resources, &listing.generators, &listing.components, &listing.transformers}) {
      for (const Entry& entry : *entries) {
        if (entry.folder == nullptr || context_.failed()) continue;
        node.below.push_back(&entry);
        height = std::max(height, 1 + visit(*entry.folder, entry.written, depth + 1));
      }
    }
    return node.height = height;
  }

  void search(std::string_view start, std::string_view from, std::string_view above,
              std::set<std::string_view>& seen) {
    for (const Entry* entry : nodes_[from].below) {
      if (entry->folder->path == above) {
        context_.fail(entry->written, "to kustomize this is a cycle: {} leads to {}, which holds it",
                      context_.files.name_of(std::string(start)),
                      context_.files.name_of(entry->folder->path));
      }
      if (context_.charge(entry->written, 256) && seen.insert(entry->folder->path).second)
        search(start, entry->folder->path, above, seen);
    }
  }

  Context& context_;
  Folders& folders_;
  std::map<std::string_view, Node> nodes_;
};

Listing start_listing(Context& context, const Folder& folder) {
  if (folder.given.written.exists()) return {checked_kustomization(context, folder.given, {}), 1};
  const std::vector<LoadedFile*> files = kustomization_files(context.files, folder.path);
  return {files.size() == 1 ? read_kustomization(context, *files[0]) : Kustomization(), files.size()};
}

}  // namespace

Folder& Folders::at(const std::string& path) {
  Folder& folder = folders_[path];
  std::call_once(folder.named, [&] { folder.path = path; });
  return folder;
}

const Listing& Folders::list(Context& context, Folder& folder, Value named_at) {
  const Listing& listing = context.share(named_at, folder.listing, [&](Context& inner) {
    Listing result = start_listing(inner, folder);
    const auto add = [&](std::vector<Entry>& entries, std::string_view key) {
      for (const Value path : result.kustomization.fields[key].items()) {
        Entry& entry = entries.emplace_back(Entry{path, inner.files.find(folder.path, path.text())});
        if (path.text().empty()) entry.found = fail("it is empty");
        if (!entry.found || !entry.found->is_folder) continue;
        if (path.text().starts_with('/')) inner.fail(path, "kustomize takes no absolute path for a folder");
        entry.folder = &at(entry.found->path);
      }
    };
    add(result.resources, "resources");
    add(result.resources, "bases");
    add(result.components, "components");
    add(result.generators, "generators");
    add(result.transformers, "transformers");
    return result;
  });
  if (listing.file_count != 1) {
    context.fail(named_at, "{} has {} kustomization.yaml, kustomization.yml or Kustomization{}",
                 context.files.name_of(folder.path), listing.file_count == 0 ? "no" : "more than one of",
                 listing.file_count == 0 ? " that can be read" : "");
  }
  return listing;
}

void Folders::check_includes(Context& context, Folder& root) { IncludeCheck(context, *this).run(root); }

}  // namespace kfast::kustomize
