#include "merge/server_fields.h"

#include <algorithm>

#include "base/text.h"
#include "value/edit.h"

namespace kfast {
namespace {

constexpr std::string_view kAccount = "serviceAccountName";
constexpr std::string_view kAccountAlias = "serviceAccount";

// By name, since a plain server-side apply loads no schema.
bool is_map_of_quantities(std::string_view field) {
  return is_one_of(field, {"limits", "requests", "hard", "overhead", "podFixed", "capacity", "allocatable",
                           "default", "defaultRequest", "max", "min", "maxLimitRequestRatio"});
}

bool is_null_quantity(std::string_view field, Value value) {
  return value.is_null() && is_map_of_quantities(field);
}

// `field` is the key under which `value` stands. A driver's `parameters` are not the server's to read.
bool has_null_quantity(std::string_view field, Value value) {
  if (value.size() == 0 || field == "parameters") return false;
  const auto in_member = [&](const Member& member) {
    return is_null_quantity(field, member.value) || has_null_quantity(member.name(), member.value);
  };
  return std::ranges::any_of(value.members(), in_member) ||
         std::ranges::any_of(value.items(), [](Value item) { return has_null_quantity({}, item); });
}

Value without_null_quantities(Arena& arena, std::string_view field, Value value) {
  if (!has_null_quantity(field, value)) return value;
  if (value.is_list()) {
    std::vector<Value> items;
    for (const Value item : value.items()) items.push_back(without_null_quantities(arena, {}, item));
    return Value::of_list(arena, items).at_offset(value.offset());
  }
  MapBuilder kept;
  for (const auto& [key, inner] : value.members()) {
    if (!is_null_quantity(field, inner)) kept.add(key, without_null_quantities(arena, key.text(), inner));
  }
  return kept.build(arena).at_offset(value.offset());
}

// Follows the only keys that lead to a pod template. Absent if there is nothing to add.
Value with_account_twice(Arena& arena, Value value, bool is_template = false) {
  if (is_template) {
    const Value name = value["spec"][kAccount];
    const Value alias = value["spec"][kAccountAlias];
    if (name.text().empty() == alias.text().empty()) return {};
    return name.text().empty() ? with(arena, value, {"spec", kAccount}, alias)
                               : with(arena, value, {"spec", kAccountAlias}, name);
  }
  for (const std::string_view key : {"spec", "jobTemplate", "template"}) {
    if (!value[key].is_map()) continue;
    const Value inner = with_account_twice(arena, value[key], key == "template");
    return inner.exists() ? with(arena, value, key, inner) : inner;
  }
  return {};
}

}  // namespace

bool is_aggregated_role(Value object) {
  return object["aggregationRule"].is_map() && object["kind"].text() == "ClusterRole" &&
         object["apiVersion"].text().starts_with("rbac.authorization.k8s.io/");
}

Value without_server_metadata_deletions(Arena& arena, Value patch) {
  const auto is_deletion = [](const Member& member) {
    return (member.value.is_null() || member.value == Value::of_string("")) &&
           is_one_of(member.name(), {"resourceVersion", "uid", "creationTimestamp", "generation", "selfLink",
                                     "managedFields", "deletionTimestamp", "deletionGracePeriodSeconds"});
  };
  if (std::ranges::none_of(patch["metadata"].members(), is_deletion)) return patch;
  MapBuilder kept;
  for (const Member& member : patch["metadata"].members()) {
    if (!is_deletion(member)) kept.add(member.key, member.value);
  }
  return with(arena, patch, "metadata", kept.empty() ? Value() : kept.build(arena));
}

Value with_both_account_fields(Arena& arena, Value patch, Value modified, Value live) {
  if (!patch[kAccount].exists() && !patch[kAccountAlias].exists()) return patch;
  const Value wanted = modified[modified[kAccount].text().empty() ? kAccountAlias : kAccount];
  for (const std::string_view field : {kAccount, kAccountAlias}) {
    if (!modified[field].text().empty() || live[field].text().empty()) continue;
    const Value change = wanted.text().empty() ? Value::null() : wanted;
    patch = with(arena, patch, field, change == live[field] ? Value() : change);
  }
  return patch;
}

Value for_server_side_apply(Arena& arena, Value manifest, const Resource& resource) {
  if (!is_builtin_group(resource.group) ||
      is_one_of(resource.kind, {"ConfigMap", "Secret", "CustomResourceDefinition", "ControllerRevision"}))
    return manifest;
  if (is_aggregated_role(manifest)) return with(arena, manifest, "rules", {});
  manifest = without_null_quantities(arena, {}, manifest);
  const Value doubled = with_account_twice(arena, manifest);
  return doubled.exists() ? doubled : manifest;
}

}  // namespace kfast
