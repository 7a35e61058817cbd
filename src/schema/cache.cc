#include "schema/cache.h"

#include <algorithm>

#include "schema/resource.h"
#include "value/edit.h"

namespace kfast {
namespace {

constexpr std::string_view kObjectMeta = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";
constexpr std::string_view kGroupVersionKind = "x-kubernetes-group-version-kind";

std::string kind_key(std::string_view group, std::string_view version, std::string_view kind) {
  return fmt::format("{} {}", api_version_of(group, version), kind);
}

}  // namespace

std::string kind_key(Value group_version_kind) {
  return kind_key(group_version_kind["group"].text(), group_version_kind["version"].text(),
                  group_version_kind["kind"].text());
}

std::vector<Value> custom_kinds(Value document) {
  std::vector<Value> kinds;
  for (const Member& path : document["paths"].members()) {
    const Value patch = path.value["patch"];
    const Value formats = patch["requestBody"]["content"];
    if (formats.is_map() && !formats["application/strategic-merge-patch+json"].exists()) {
      kinds.push_back(patch[kGroupVersionKind]);
    }
  }
  for (const Value resource : document["resources"].items()) {
    if (resource["custom"].is_true()) kinds.push_back(resource);
  }
  return kinds;
}

void SchemaCache::add_document(JsonDocument document) {
  std::vector<std::string> custom;
  for (const Value kind : custom_kinds(document.root())) custom.push_back(kind_key(kind));
  const Value definitions = document["components"]["schemas"];
  const std::lock_guard lock(mutex_);
  SchemaCompiler compiler([definitions](std::string_view name) { return definitions[name]; });
  Document& kept = documents_.emplace_back(Document{std::move(document), std::move(compiler)});
  for (const Member& definition : definitions.members())
    add_kinds(kept.compiler, definition.name(), definition.value, custom);
}

void SchemaCache::add_kinds(SchemaCompiler& compiler, std::string_view name, Value definition,
                            const std::vector<std::string>& custom) {
  for (const Value kind : definition[kGroupVersionKind].items()) {
    const auto [entry, is_new] = by_kind_.try_emplace(kind_key(kind));
    if (!is_new) continue;
    const bool is_custom = std::ranges::find(custom, entry->first) != custom.end();
    entry->second = &entries_.emplace_back(Entry{&compiler, name, {.is_custom = is_custom}});
  }
}

Value SchemaCache::use_builtin(int minor) {
  const std::lock_guard lock(mutex_);
  if (!builtin_) builtin_.emplace(minor);
  return builtin_->head();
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
  const std::string key = kind_key("", api_version, kind);
  if (builtin_ && !by_kind_.contains(key)) {
    for (const std::string_view name : builtin_->names_for(kind)) {
      const Value definition = builtin_->definition(name);
      const auto is_wanted = [&](Value one) { return kind_key(one) == key; };
      if (std::ranges::any_of(definition[kGroupVersionKind].items(), is_wanted))
        add_kinds(builtin_compiler_, name, definition, {});
    }
  }
  const auto found = by_kind_.find(key);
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
  if (!builtin_) builtin_.emplace(kDefaultMinor);
  return object_meta_ = builtin_compiler_.compile_named(kObjectMeta);
}

}  // namespace kfast
