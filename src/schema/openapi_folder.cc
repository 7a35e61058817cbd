#include "schema/openapi_folder.h"

#include <filesystem>
#include <set>

#include "base/files.h"
#include "base/text.h"
#include "base/utf8.h"

namespace kfast {
namespace {

Value definitions_in(const JsonDocument& document) { return document["components"]["schemas"]; }

Result<std::set<std::string>> json_files_below(const std::string& folder) {
  std::set<std::string> paths;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(folder, error);
       !error && entry != std::filesystem::recursive_directory_iterator(); entry.increment(error)) {
    std::error_code ignored;
    if (entry->path().extension() == ".json" && entry->is_regular_file(ignored)) paths.insert(entry->path());
  }
  if (error) return fail("cannot read the folder {}: {}", folder, error.message());
  return paths;
}

struct Difference {
  std::size_t added = 0;
  std::size_t lacking = 0;
};

// In the fields of the definitions that both have.
Difference compare_fields(Value definitions, BuiltinBundle& bundle) {
  const auto count_only_in = [](Value one, Value other) {
    return std::ranges::count_if(one.members(),
                                 [&](const Member& field) { return !other[field.name()].exists(); });
  };
  Difference difference;
  for (const Member& definition : definitions.members()) {
    const Value ours = bundle.definition(definition.name())["properties"];
    if (!ours.exists()) continue;
    difference.added += count_only_in(definition.value["properties"], ours);
    difference.lacking += count_only_in(ours, definition.value["properties"]);
  }
  return difference;
}

// A collection is a path to which objects are posted, and which names no object.
void add_resources_of_paths(Value paths, Resources& resources) {
  for (const auto& [key, operations] : paths.members()) {
    const std::string_view path = key.text();
    const Value kind = operations["post"]["x-kubernetes-group-version-kind"];
    if (!kind.exists() || contains(path, "{name}")) continue;
    resources.add({std::string(kind["group"].text()), std::string(kind["version"].text()),
                   std::string(kind["kind"].text()), std::string(path.substr(path.rfind('/') + 1)),
                   contains(path, "{namespace}"), paths[fmt::format("{}/{{name}}/status", path)].exists()});
  }
}

}  // namespace

Result<std::vector<JsonDocument>> read_openapi_folder(const std::string& folder) {
  const Result<std::set<std::string>> paths = json_files_below(folder);
  if (!paths) return pass_on(paths);
  std::vector<JsonDocument> documents;
  for (const std::string& path : *paths) {
    Result<std::string> text = read_file(path);
    if (!text) return pass_on(text);
    if (text->starts_with(kByteOrderMark)) text->erase(0, kByteOrderMark.size());
    Result<JsonDocument> document = JsonDocument::parse(std::move(*text));
    if (!document) return fail("{}: {}; fetch it again", path, document.error().message);
    if ((*document)["openapi"].exists() && definitions_in(*document).size() > 0)
      documents.push_back(std::move(*document));
  }
  if (documents.empty()) {
    return fail("{} has no {} and no OpenAPI v3 documents; write it with kfast schemas export", folder,
                kBundleFileName);
  }
  // The first version of a kind counts as the preferred one.
  std::stable_partition(documents.begin(), documents.end(), [](const JsonDocument& document) {
    return std::ranges::none_of(document["paths"].members(), [](const Member& path) {
      return contains(path.name(), "alpha") || contains(path.name(), "beta");
    });
  });
  return documents;
}

std::optional<int> minor_version_of(std::span<const JsonDocument> documents) {
  const auto core = std::ranges::find_if(documents, [](const JsonDocument& document) {
    return definitions_in(document)["io.k8s.api.core.v1.Pod"].exists();
  });
  if (core == documents.end()) return std::nullopt;
  if (const Result<int> stated = parse_minor_version((*core)["info"]["version"].text())) return *stated;
  int nearest = kNewestMinor;
  std::size_t least = SIZE_MAX;
  for (int minor = kNewestMinor; minor >= kOldestMinor && least > 0; --minor) {
    BuiltinBundle bundle(minor);
    const auto [added, lacking] = compare_fields(definitions_in(*core), bundle);
    if (added + lacking >= least) continue;
    least = added + lacking;
    nearest = minor == kNewestMinor && added > 0 ? minor + 1 : minor;
  }
  return nearest;
}

void add_openapi_documents(std::vector<JsonDocument> documents, KnownKinds& known) {
  for (JsonDocument& document : documents) {
    add_resources_of_paths(document["paths"], known.resources);
    known.schemas.add_document(std::move(document));
  }
  std::set<std::string> groups;
  for (const Resource* resource : known.resources.all()) groups.insert(resource->group);
  Resources builtin;
  add_bundled_resources(known.schemas.use_builtin(known.minor), builtin);
  for (const Resource* resource : builtin.all()) {
    if (!groups.contains(resource->group)) known.resources.add(*resource);
  }
}

}  // namespace kfast
