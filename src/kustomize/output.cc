#include "kustomize/output.h"

#include <set>

#include "base/files.h"
#include "base/pipeline.h"
#include "base/text.h"
#include "kustomize/kinds.h"
#include "value/yaml_writer.h"

namespace kfast::kustomize {
namespace {

// Empty for a kind that has no namespace.
std::string_view output_namespace(Value object) {
  if (is_cluster_scoped(object["apiVersion"].text(), object["kind"].text())) return {};
  const std::string_view written = object["metadata"]["namespace"].text();
  return written.empty() ? "default" : written;
}

}  // namespace

void write_stream(std::span<const Value> objects, const std::function<void(std::string_view)>& write) {
  using Objects = std::span<const Value>;
  constexpr std::size_t kObjectsToAJob = 32;
  Objects rest = objects;
  const auto next = [&]() -> std::optional<Objects> {
    if (rest.empty()) return std::nullopt;
    const std::size_t count = std::min(rest.size(), kObjectsToAJob);
    return std::exchange(rest, rest.subspan(count)).first(count);
  };
  const auto as_text = [&](Objects job) {
    std::string text;
    for (const Value& object : job)
      text.append(&object == objects.data() ? "" : "---\n").append(to_yaml(object));
    return text;
  };
  Pipeline<Objects, std::string>(next, as_text, write).run();
}

Result<> write_files(std::span<const Value> objects, const std::string& folder) {
  std::set<std::string_view> namespaces;
  for (const Value object : objects) namespaces.insert(output_namespace(object));
  namespaces.erase("");
  for (const Value object : objects) {
    const Gvk gvk = Gvk::of(object["apiVersion"].text(), object["kind"].text());
    std::vector<std::string_view> parts = {namespaces.size() > 1 ? output_namespace(object) : "", gvk.group,
                                           gvk.version, gvk.kind, object["metadata"]["name"].text()};
    std::erase(parts, "");
    const std::string name = to_lower(join(parts, "_")) + ".yaml";
    if (contains(name, "/")) return fail("cannot name a file {}, which has a slash in it", in_quotes(name));
    if (Result<> written = write_file(fmt::format("{}/{}", folder, name), to_yaml(object)); !written)
      return written;
  }
  return {};
}

}  // namespace kfast::kustomize
