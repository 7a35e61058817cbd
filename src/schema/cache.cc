#include "schema/cache.h"

#include <algorithm>

#include "schema/builtin.h"
#include "value/edit.h"

namespace kfast {
namespace {

constexpr std::string_view kObjectMeta = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";
constexpr std::string_view kGroupVersionKind = "x-kubernetes-group-version-kind";

std::string kind_key(std::string_view group, std::string_view version, std::string_view kind) {
  return fmt::format("{}{}{} {}", group, group.empty() ? "" : "/", version, kind);
}

}  // namespace

std::string kind_key(Value group_version_kind) {
  return kind_key(group_version_kind["group"].text(), group_version_kind["version"].text(),
                  group_version_kind["kind"].text());
}

std::vector<std::string> custom_kinds(Value document) {
  std::vector<std::string> keys;
  for (const Member& path : document["paths"].members()) {
    const Value patch = path.value["patch"];
    const Value formats = patch["requestBody"]["content"];
    if (formats.is_map() && !formats["application/strategic-merge-patch+json"].exists()) {
      keys.push_back(kind_key(patch[kGroupVersionKind]));
    }
  }
  for (const Value resource : document["resources"].items()) {
    if (resource["custom"].is_true()) keys.push_back(kind_key(resource));
  }
  return keys;
}

void SchemaCache::add_document(JsonDocument document) {
  const std::vector<std::string> custom = custom_kinds(document.root());
  const Value definitions = document["components"]["schemas"];
  const std::lock_guard lock(mutex_);
  SchemaCompiler& compiler =
      documents_.emplace_back(Document{std::move(document), SchemaCompiler(definitions)}).compiler;
  for (const Member& definition : definitions.members()) {
    for (const Value kind : definition.value[kGroupVersionKind].items()) {
      const auto [entry, is_new] = by_kind_.try_emplace(kind_key(kind));
      if (!is_new) continue;
      const bool is_custom = std::ranges::find(custom, entry->first) != custom.end();
      entry->second = &entries_.emplace_back(Entry{&compiler, definition.name(), {.is_custom = is_custom}});
    }
  }
}

void SchemaCache::add_crd(Value crd) {
  const Value spec = crd["spec"];
  const std::lock_guard lock(mutex_);
  for (const Value version : spec["versions"].items()) {
    by_kind_[kind_key(spec["group"].text(), version["name"].text(), spec["names"]["kind"].text())] =
        &entries_.emplace_back(
            Entry{.schema = {.is_custom = true, .crd_version = deep_copy(crds_, version)}});
  }
}

const KindSchema* SchemaCache::find(std::string_view api_version, std::string_view kind) {
  const std::lock_guard lock(mutex_);
  const auto found = by_kind_.find(kind_key("", api_version, kind));
  if (found == by_kind_.end()) return nullptr;
  auto& [compiler, name, schema] = *found->second;
  if (schema.root == nullptr) {
    schema.root = compiler != nullptr
                      ? compiler->compile_named(name)
                      : crd_compiler_.compile(schema.crd_version["schema"]["openAPIV3Schema"]);
    schema.metadata = object_meta();
    if (schema.is_custom) schema.cel = std::make_shared<CelRulesSlot>();
  }
  return &schema;
}

const Schema* SchemaCache::object_meta() {
  if (object_meta_ != nullptr) return object_meta_;
  for (Document& document : documents_) {
    if (document.json["components"]["schemas"][kObjectMeta].exists()) {
      return object_meta_ = document.compiler.compile_named(kObjectMeta);
    }
  }
  JsonDocument bundle = builtin_bundle(kNewestMinor);
  const Value definitions = bundle["components"]["schemas"];
  documents_.push_back({std::move(bundle), SchemaCompiler(definitions)});
  return object_meta_ = documents_.back().compiler.compile_named(kObjectMeta);
}

}  // namespace kfast
