#include "merge/no_op_apply.h"

#include <unordered_map>

#include "base/text.h"
#include "defaults/defaults.h"
#include "manifest/metadata.h"
#include "merge/field_set.h"
#include "merge/ownership.h"
#include "merge/same_effect.h"
#include "value/json_reader.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

// One place in the object, as each side has it.
struct Sides {
  Value written;
  Value defaulted;  // The same as the server would store it.
  Value live;
  Value owned;   // From `managedFields`; absent if the manager has nothing here.
  Value shared;  // The same for all other managers.
};

// Walks a manifest as the server does when it works out the set of its fields.
class OwnershipProof {
 public:
  /// `has_unknown_owners` if a manager names its fields as another version of the kind has them.
  OwnershipProof(Arena& arena, const Schema* metadata, bool has_unknown_owners)
      : arena_(arena), metadata_(metadata), has_unknown_owners_(has_unknown_owners) {}

  /// `is_member` if the set holds the place itself, as it does for a list's item or a map's free key.
  bool holds_for_map(const Sides& sides, const Schema* schema, bool is_member, bool is_resource) {
    std::size_t owned_count = 0;
    std::string name = "f:";
    for (const auto& [key, value] : sides.written.members()) {
      name.replace(2, std::string::npos, key.text());
      const Sides inner{value, sides.defaulted[key.text()], sides.live[key.text()], sides.owned[name],
                        sides.shared[name]};
      owned_count += inner.owned.exists() ? 1 : 0;
      const Property* property = schema == nullptr ? nullptr : schema->properties.find(key.text());
      const bool is_metadata = is_resource && key.text() == "metadata";
      if (is_metadata           ? !holds(inner, metadata_, false)
          : property != nullptr ? !holds(inner, property->schema, false, property->definition)
                                : !holds(inner, schema == nullptr ? nullptr : schema->other_values, true))
        return false;
    }
    return has_no_more(sides.owned, owned_count, is_member);
  }

 private:
  static bool has_no_more(Value owned, std::size_t count, bool is_member) {
    if (count == 0) return owned.exists() == is_member && owned.size() == 0;
    return owned["."].exists() == is_member && owned.size() == count + (is_member ? 1 : 0);
  }

  // The server compares before it decodes. What it takes for a change, it takes away from the other owners.
  [[nodiscard]] bool keeps_other_owners(const Sides& sides) const {
    return (!sides.shared.exists() && !has_unknown_owners_) || sides.written == sides.live;
  }

  static bool is_atomic_map(Value definition) {
    return definition["x-kubernetes-map-type"].text() == "atomic";
  }

  bool holds(const Sides& sides, const Schema* schema, bool is_member, Value property = {}) {
    // Nobody owns an empty list whose items have owners of their own, but it is stored all the same.
    if (!sides.live.exists() && (sides.defaulted.exists() || !keeps_other_owners(sides))) return false;
    if (sides.written.is_list() && schema != nullptr && schema->list_type != Schema::ListType::atomic)
      return holds_for_list(sides, *schema, is_member);
    if (sides.written.is_map() && sides.written.size() > 0 && !is_atomic_map(property) &&
        (schema == nullptr || !is_atomic_map(schema->definition)))
      return holds_for_map(sides, schema, is_member, schema != nullptr && schema->is_embedded_resource);
    // Labels and annotations are never atomic, so to apply none leaves those of others.
    const bool adds_no_keys =
        sides.written == Value::empty_map() && metadata_ != nullptr &&
        (schema == metadata_->child("labels") || schema == metadata_->child("annotations"));
    return has_no_more(sides.owned, 0, true) &&
           (adds_no_keys || (sides.defaulted == sides.live && keeps_other_owners(sides)));
  }

  // The server also puts the items in the manifest's order.
  bool holds_for_list(const Sides& sides, const Schema& schema, bool is_member) {
    const std::span<const Value> written = sides.written.items();
    if (sides.defaulted.size() != written.size()) return false;
    std::unordered_map<std::string, std::size_t> live_places;
    for (const Value item : sides.live.items()) {
      if (!live_places.emplace(name_of(item, schema), live_places.size()).second) return false;
    }
    std::size_t next_place = 0;
    for (std::size_t i = 0; i < written.size(); ++i) {
      const Value defaulted = sides.defaulted.items()[i];
      const auto is_rewritten = [&](Value key) {
        return written[i][key.text()].exists() && written[i][key.text()] != defaulted[key.text()];
      };
      if (std::ranges::any_of(schema.list_keys, is_rewritten)) return false;
      const std::string name = name_of(defaulted, schema);
      const auto place = live_places.find(name);
      if (place == live_places.end() || place->second < std::exchange(next_place, place->second + 1))
        return false;
      const Sides item{written[i], defaulted, sides.live.items()[place->second], sides.owned[name],
                       sides.shared[name]};
      if (schema.list_type == Schema::ListType::set ? !has_no_more(item.owned, 0, true)
                                                    : !holds(item, schema.items, true))
        return false;
    }
    return has_no_more(sides.owned, written.size(), is_member);
  }

  std::string name_of(Value item, const Schema& list) {
    if (list.list_type == Schema::ListType::set) return "v:" + to_json(item);
    MapBuilder keys;
    for (const Value key : list.list_keys) keys.add(key, item[key.text()]);
    return "k:" + to_json(keys.build(arena_));
  }

  Arena& arena_;
  const Schema* metadata_;
  bool has_unknown_owners_;
};

// For kubectl's manager the server keeps the annotation of client-side apply up to date, if there is one.
bool keeps_last_applied(Arena& arena, const ServerSideApply& apply) {
  const std::string_view text = annotation(apply.live, kLastApplied).text();
  if (text.empty() || apply.manager != kServerSideManager) return true;
  const Result<JsonDocument> last = JsonDocument::parse(std::string(text));
  return last && last->root() == with_annotation(arena, apply.manifest, kLastApplied, {});
}

// Nobody owns these.
Value without_identity(Arena& arena, Value manifest, const Resource& resource) {
  MapBuilder metadata;
  for (const auto& [key, value] : manifest["metadata"].members()) {
    if (!is_one_of(key.text(), {"name", "namespace"}) &&
        (key.text() != "creationTimestamp" || value.is_set()))
      metadata.add(key, value);
  }
  MapBuilder rest;
  for (const auto& [key, value] : manifest.members()) {
    if (!is_one_of(key.text(), {"apiVersion", "kind", "metadata"}) &&
        (key.text() != "status" || !resource.has_status))
      rest.add(key, value);
  }
  return rest.add("metadata", metadata.empty() ? Value() : metadata.build(arena)).build(arena);
}

// A manifest with no field, such as a bare Namespace, leaves no entry in `managedFields`.
bool bare_apply_changes_nothing(Value live) {
  const Value metadata = live["metadata"];
  if (metadata["managedFields"].size() > 0) return !annotation(live, kLastApplied).exists();
  // Where nobody owns anything, an apply gives all fields to the manager `before-first-apply`.
  return live.size() == 3 && std::ranges::all_of(metadata.members(), [](const Member& one) {
           return is_one_of(one.name(), {"name", "namespace", "uid", "resourceVersion", "creationTimestamp"});
         });
}

}  // namespace

bool apply_changes_nothing(Arena& arena, const ServerSideApply& apply) {
  const Value entry = entry_of_apply(apply.live, apply.manager);
  const Value written = without_identity(arena, apply.manifest, apply.resource);
  if (apply.live["metadata"]["deletionTimestamp"].is_set()) return false;
  if (!entry.exists()) return written.size() == 0 && bare_apply_changes_nothing(apply.live);
  if (entry["apiVersion"] != apply.manifest["apiVersion"] || !keeps_last_applied(arena, apply)) return false;
  Sides sides{written, with_defaults(arena, apply.manifest, apply.resource, apply.schema, apply.minor),
              apply.live, entry["fieldsV1"]};
  bool has_unknown_owners = false;
  for (const Value other : apply.live["metadata"]["managedFields"].items()) {
    if (other.is_shared_with(entry)) continue;
    sides.shared = united_fields(arena, sides.shared, other["fieldsV1"]);
    if (other["apiVersion"] != entry["apiVersion"] && other["subresource"].text() != "status")
      has_unknown_owners = true;
  }
  // The server owns `stringData` by its keys, but stores it in `data`.
  if (apply.resource.is("", "Secret")) {
    const Value encoded = with_string_data_encoded(arena, apply.manifest)["data"];
    const auto is_stored = [&](const Member& one) {
      return one.value.is_string() && encoded[one.name()] == apply.live["data"][one.name()];
    };
    if (!std::ranges::all_of(apply.manifest["stringData"].members(), is_stored)) return false;
    sides.defaulted = with(arena, sides.defaulted, "stringData", {});
  }
  return OwnershipProof(arena, apply.schema.metadata, has_unknown_owners)
      .holds_for_map(sides, apply.schema.root, false, true);
}

}  // namespace kfast
