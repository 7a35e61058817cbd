#include "schema/bundle.h"

#include <map>
#include <set>

#include "base/files.h"
#include "base/text.h"
#include "schema/cache.h"
#include "value/edit.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

constexpr int kBundleFormat = 1;

// Adds to `reached` the names that the schema refers to. Only keywords are looked at, so a property
// or a default that is called "description" stays.
Value without_descriptions(Arena& arena, Value schema, std::vector<std::string_view>& reached) {
  if (schema.is_list()) {
    std::vector<Value> items;
    for (const Value item : schema.items()) items.push_back(without_descriptions(arena, item, reached));
    return Value::of_list(arena, items);
  }
  if (!schema.is_map()) return schema;
  MapBuilder kept;
  for (const auto& [key, value] : schema.members()) {
    if (key.text() == "$ref") reached.push_back(value.text().substr(value.text().rfind('/') + 1));
    if (key.text() == "properties") {
      MapBuilder properties;
      for (const Member& one : value.members())
        properties.add(one.key, without_descriptions(arena, one.value, reached));
      kept.add(key, properties.build(arena));
    } else if (is_one_of(key.text(), {"items", "additionalProperties", "allOf", "anyOf", "oneOf", "not"})) {
      kept.add(key, without_descriptions(arena, value, reached));
    } else if (key.text() != "description") {
      kept.add(key, value);
    }
  }
  return kept.build(arena);
}

std::string resource_line(const Resource& resource, bool is_custom) {
  Arena arena;
  return to_json(MapBuilder()
                     .add("group", resource.group)
                     .add("version", resource.version)
                     .add("kind", resource.kind)
                     .add("plural", resource.plural)
                     .add("namespaced", Value::of_bool(resource.is_namespaced))
                     .add("status", Value::of_bool(resource.has_status))
                     .add("custom", Value::of_bool(is_custom))
                     .build(arena));
}

}  // namespace

std::string write_bundle(int minor, const Resources& resources, std::span<const JsonDocument> openapi) {
  std::set<std::string> custom;
  std::map<std::string_view, Value> definitions;
  for (const JsonDocument& document : openapi) {
    for (const Value kind : custom_kinds(document.root())) custom.insert(kind_key(kind));
    for (const Member& one : document["components"]["schemas"].members())
      definitions.emplace(one.name(), one.value);
  }
  std::set<std::string> served;
  std::vector<std::string> resource_lines;
  for (const Resource* resource : resources.all()) {
    const std::string& key = *served.insert(resource->api_version() + " " + resource->kind).first;
    resource_lines.push_back(resource_line(*resource, custom.contains(key)));
  }
  std::vector<std::string_view> reached;
  for (const auto& [name, definition] : definitions) {
    for (const Value kind : definition["x-kubernetes-group-version-kind"].items()) {
      if (served.contains(kind_key(kind))) reached.push_back(name);
    }
  }
  std::set<std::string> definition_lines;
  while (!reached.empty()) {
    const auto definition = definitions.extract(reached.back());
    reached.pop_back();
    if (definition.empty()) continue;
    Arena arena;
    definition_lines.insert(to_json(Value::of_string(definition.key())) + ":" +
                            to_json(without_descriptions(arena, definition.mapped(), reached)));
  }
  return fmt::format(
      "{{\"formatVersion\":{},\"kubernetesVersion\":\"1.{}\",\"resources\":[\n{}\n],"
      "\"components\":{{\"schemas\":{{\n{}\n}}}}}}\n",
      kBundleFormat, minor, join(resource_lines, ",\n"), join(definition_lines, ",\n"));
}

std::string essentials_of(Value openapi) {
  Arena arena;
  std::vector<std::string_view> reached;
  MapBuilder definitions;
  for (const Member& one : openapi["components"]["schemas"].members())
    definitions.add(one.key, without_descriptions(arena, one.value, reached));
  std::vector<Value> resources;
  for (const Value kind : custom_kinds(openapi))
    resources.push_back(with(arena, kind, "custom", Value::of_bool(true)));
  return fmt::format(R"({{"resources":{},"components":{{"schemas":{}}}}})",
                     to_json(Value::of_list(arena, resources)), to_json(definitions.build(arena)));
}

Result<JsonDocument> read_bundle(const std::string& path) {
  auto text = read_file(path);
  if (!text) return fail("{}; write it with kfast schemas export", text.error().message);
  auto bundle = JsonDocument::parse(std::move(*text));
  if (!bundle) return fail("{}: {}; export the schemas again", path, bundle.error().message);
  const std::int64_t format = (*bundle)["formatVersion"].integer();
  if (format > kBundleFormat) return fail("{} has format {}, which needs a newer kfast", path, format);
  if (format < 1 || !(*bundle)["resources"].is_list())
    return fail("{} was not written by kfast schemas export; export the schemas again", path);
  return bundle;
}

void add_bundled_resources(Value bundle, Resources& resources) {
  for (const Value entry : bundle["resources"].items()) {
    const auto text = [&](std::string_view key) { return std::string(entry[key].text()); };
    resources.add({text("group"), text("version"), text("kind"), text("plural"),
                   entry["namespaced"].is_true(), entry["status"].is_true()});
  }
}

}  // namespace kfast
