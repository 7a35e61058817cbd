#include "merge/migration.h"

#include <algorithm>

#include "base/text.h"
#include "defaults/defaults.h"
#include "manifest/metadata.h"
#include "merge/field_set.h"
#include "merge/ownership.h"
#include "merge/same_effect.h"

namespace kfast {
namespace {

// One place in the object, as each party has it.
struct Shares {
  Value given;     // The set of the client-side managers.
  Value kept;      // That of everyone else, the applying manager included.
  Value original;  // What was last applied. All else in `given` is a default, and comes back.
};

class Migration {
 public:
  Migration(Arena& arena, bool is_custom) : arena_(arena), is_custom_(is_custom) {}

  Value pruned(Value value, const Shares& shares, const Schema* schema) {
    if (shares.given.size() == 0 || !shares.original.exists()) return value;
    if (value.is_list()) return pruned_list(value, shares, schema == nullptr ? nullptr : schema->items);
    return value.is_map() ? pruned_map(value, shares, schema) : value;
  }

 private:
  Value pruned_map(Value map, const Shares& shares, const Schema* schema) {
    MapBuilder left;
    for (const auto& [key, value] : map.members()) {
      const std::string member = fmt::format("f:{}", key.text());
      const Shares inner{shares.given[member], shares.kept[member], shares.original[key.text()]};
      const Schema* child = schema == nullptr ? nullptr : schema->child(key.text());
      if (inner.given.exists() && !inner.kept.exists() && inner.original.is_set()) {
        left.add(key, schema == nullptr ? Value() : fallback(map, *schema, key.text()));
        continue;
      }
      const Value rest = pruned(value, inner, child);
      const bool is_struct = child != nullptr && !child->properties.empty();
      if (is_custom_ || is_struct || rest.size() > 0 || value.size() == 0) left.add(key, rest);
    }
    return left.build(arena_);
  }

  Value pruned_list(Value list, const Shares& shares, const Schema* schema) {
    std::vector<Value> items(list.items().begin(), list.items().end());
    NamedParts parts(list);
    NamedParts originals(shares.original);
    for (const auto& [key, given] : shares.given.members()) {
      const std::optional<std::size_t> place = key.text() == "." ? std::nullopt : parts.place_of(key.text());
      if (!place || !items[*place].exists()) continue;
      Value& item = items[*place];
      const std::optional<std::size_t> original = originals.place_of(key.text(), true);
      const Shares inner{given, shares.kept[key.text()],
                         original ? shares.original.items()[*original] : Value()};
      // To own a field of an item does not keep the item.
      const bool is_kept = inner.kept.exists() && (inner.kept.size() == 0 || inner.kept["."].exists());
      item = is_kept || !inner.original.exists() ? pruned(item, inner, schema) : Value();
    }
    std::erase_if(items, [](Value item) { return !item.exists(); });
    return Value::of_list(arena_, items);
  }

  // What takes a removed field's place at once. A built-in kind gets its defaults afterwards, as a whole.
  [[nodiscard]] Value fallback(Value map, const Schema& schema, std::string_view field) const {
    if (is_custom_) return schema.child(field) == nullptr ? Value() : schema.child(field)->default_value;
    // The server keeps what it has allocated.
    const bool is_allocated =
        schema.name == "ServiceSpec" && is_one_of(field, {"clusterIP", "clusterIPs", "ipFamilies"});
    return is_allocated ? map[field] : Value();
  }

  Arena& arena_;
  bool is_custom_;
};

// The server stores a Secret's `stringData` under `data`, where a server-side apply does not own it.
Value without_string_data_of(Arena& arena, Value original, Value manifest) {
  original = with_string_data_encoded(arena, original);
  if (manifest["stringData"].size() == 0 || !original["data"].is_map()) return original;
  MapBuilder gone;
  for (const auto& [key, value] : original["data"].members()) {
    if (!manifest["stringData"][key.text()].exists()) gone.add(key, value);
  }
  return with(arena, original, "data", gone.build(arena));
}

// Likewise a pod spec's account, of which the manifest may have named only one copy.
Value with_account_aliases(Arena& arena, Value value) {
  for (const std::string_view key : {"spec", "jobTemplate", "template"}) {
    if (value[key].is_map()) return with(arena, value, key, with_account_aliases(arena, value[key]));
  }
  const Value name =
      value["serviceAccountName"].is_set() ? value["serviceAccountName"] : value["serviceAccount"];
  return with(arena, with(arena, value, "serviceAccountName", name), "serviceAccount", name);
}

}  // namespace

Value without_fields_left_behind(Arena& arena, Value dry_run_answer, Value live, Value manifest,
                                 std::string_view manager, const Resource& resource, const KindSchema* schema,
                                 int minor) {
  const Value last_applied = annotation(live, kLastApplied);
  if (!last_applied.exists()) return dry_run_answer;
  const std::set<std::string_view> givers = owners_of_last_applied(dry_run_answer, "Update");
  if (givers.empty()) return dry_run_answer;
  const Result<JsonDocument> original = JsonDocument::parse(std::string(last_applied.text()));
  if (!original) return dry_run_answer;

  const bool is_custom = schema != nullptr && schema->is_custom;
  Shares shares{.kept = with(arena, {}, {"f:metadata", "f:name"}, Value::empty_map()),
                .original = with_annotation(arena, original->root(), kLastApplied, last_applied)};
  shares.original = without_string_data_of(arena, shares.original, manifest);
  if (manifest["stringData"].size() > 0) shares.kept = with(arena, shares.kept, "f:data", Value::empty_map());
  if (!is_custom && live["kind"].text() != "Pod")
    shares.original = with_account_aliases(arena, shares.original);
  // Only under the default manager does the annotation get an owner of its own.
  if (manager == kServerSideManager) {
    shares.kept = with(arena, shares.kept,
                       {"f:metadata", "f:annotations", arena.copy(fmt::format("f:{}", kLastApplied))},
                       Value::empty_map());
  }
  std::vector<Value> entries;
  for (const Value entry : dry_run_answer["metadata"]["managedFields"].items()) {
    if (entry["operation"].text() != "Update" || !entry["subresource"].text().empty() ||
        !givers.contains(entry["manager"].text())) {
      shares.kept = united_fields(arena, shares.kept, entry["fieldsV1"]);
      entries.push_back(entry);
    } else if (entry["apiVersion"] == dry_run_answer["apiVersion"]) {
      shares.given = united_fields(arena, shares.given, entry["fieldsV1"]);
    }
  }

  Value left =
      Migration(arena, is_custom).pruned(dry_run_answer, shares, schema == nullptr ? nullptr : schema->root);
  if (schema != nullptr && !is_custom && left != dry_run_answer)
    left = with_defaults_unpruned(arena, left, resource, *schema->root, minor);
  Value result = with(arena, left, {"metadata", "managedFields"}, Value::of_list(arena, entries));
  const Value generation = result["metadata"]["generation"];
  if (generation.is_integer() &&
      with(arena, left, "metadata", {}) != with(arena, dry_run_answer, "metadata", {}))
    result = with(arena, result, {"metadata", "generation"}, Value::of_integer(generation.integer() + 1));
  return result;
}

}  // namespace kfast
