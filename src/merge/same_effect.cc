#include "merge/same_effect.h"

#include <algorithm>

#include "base/encoding.h"
#include "defaults/defaults.h"
#include "manifest/metadata.h"
#include "manifest/secrets.h"
#include "merge/merge_patch.h"
#include "value/edit.h"
#include "value/quantities.h"

namespace kfast {
namespace {

bool is_dropped(Value value, const Schema* schema) {
  if (schema == nullptr || schema->type == Schema::Type::any) return false;
  if (value.is_null()) return true;
  return value.size() == 0 && ((value.is_list() && schema->type == Schema::Type::list) ||
                               (value.is_map() && schema->other_values != nullptr));
}

enum class Notations : std::uint8_t { differ, are_alike };

bool is_same_in_store(Value live, Value patched, const Schema* schema, Notations notations);

bool is_same_map_in_store(Value live, Value patched, const Schema& schema, Notations notations) {
  const auto is_kept = [&](const Member& member) {
    const Value stored = live[member.name()];
    const Schema* child = schema.child(member.name());
    return stored.exists() ? is_same_in_store(stored, member.value, child, notations)
                           : is_dropped(member.value, child);
  };
  const auto comes_back = [&](const Member& member) {
    return patched[member.name()].exists() || (member.value.is_null() && !schema.properties.empty());
  };
  return std::ranges::all_of(patched.members(), is_kept) && std::ranges::all_of(live.members(), comes_back);
}

bool is_same_in_store(Value live, Value patched, const Schema* schema, Notations notations) {
  if (live.is_shared_with(patched)) return true;
  if (schema == nullptr || schema->type == Schema::Type::any) return live == patched;
  if (schema->type == Schema::Type::quantity) {
    const auto stored = quantity_of(live);
    const auto wanted = quantity_of(patched);
    // The server keeps 1Gi and 1073741824 apart, but writes 0.5 as 500m.
    return stored && stored == wanted &&
           (notations == Notations::are_alike || stored->notation() == wanted->notation());
  }
  if (live.is_map() && patched.is_map()) return is_same_map_in_store(live, patched, *schema, notations);
  if (!live.is_list() || !patched.is_list()) return live == patched;
  return std::ranges::equal(live.items(), patched.items(), [&](Value a, Value b) {
    return is_same_in_store(a, b, schema->items, notations);
  });
}

}  // namespace

bool stores_the_same(Value live, Value patched, const Schema* schema) {
  return is_same_in_store(live, patched, schema, Notations::differ);
}

bool is_same_after_defaults(Arena& arena, Value live, Value patched, const Resource& resource,
                            const Schema& schema, int minor) {
  // Nearly every change shows here, which saves the work below.
  if (annotation(live, kLastApplied) != annotation(patched, kLastApplied)) return false;
  const auto defaulted = [&](Value object) {
    return with_defaults_unpruned(arena, object, resource, schema, minor);
  };
  return is_same_in_store(defaulted(live), defaulted(patched), &schema, Notations::are_alike);
}

Value with_string_data_encoded(Arena& arena, Value secret) {
  if (!is_secret(secret)) return secret;
  MapBuilder encoded;
  for (const auto& [key, value] : secret["stringData"].members()) {
    if (!value.is_string()) return secret;
    encoded.add(key, Value::of_string(arena.copy(encode_base64(value.text()))));
  }
  if (!secret["stringData"].is_map() || (secret["data"].is_set() && !secret["data"].is_map())) return secret;
  if (!encoded.empty())
    secret = with(arena, secret, "data", apply_merge_patch(arena, secret["data"], encoded.build(arena)));
  return with(arena, secret, "stringData", Value());
}

Value as_accepted(Arena& arena, Value patched, Value live, bool has_status_subresource) {
  patched = with_string_data_encoded(arena, patched);
  if (has_status_subresource) patched = with(arena, patched, "status", live["status"]);
  for (const std::string_view field : {"creationTimestamp", "generation"}) {
    patched = with(arena, patched, {"metadata", field}, live["metadata"][field]);
  }
  return patched;
}

}  // namespace kfast
