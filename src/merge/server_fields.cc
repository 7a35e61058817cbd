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

// The key that leads towards a pod template, or empty. `prefix` is "f:" in a set of managed fields.
std::string_view key_to_template(Value value, std::string_view prefix = {}) {
  for (const std::string_view key : {"spec", "jobTemplate", "template"}) {
    if (value[fmt::format("{}{}", prefix, key)].is_map()) return key;
  }
  return {};
}

Value pod_spec_of(Value value, std::string_view prefix = {}) {
  const std::string_view key = key_to_template(value, prefix);
  if (key.empty()) return {};
  const Value inner = value[fmt::format("{}{}", prefix, key)];
  return key == "template" ? inner[fmt::format("{}spec", prefix)] : pod_spec_of(inner, prefix);
}

// `object` must have a pod template.
Value with_pod_spec_field(Arena& arena, Value object, std::string_view field, Value value) {
  const std::string_view key = key_to_template(object);
  if (key == "template") return with(arena, object, {key, "spec", field}, value);
  return with(arena, object, key, with_pod_spec_field(arena, object[key], field, value));
}

// Of the two names for the account, the one that the manifest lacks if it has the other. Else empty.
std::string_view missing_account_field(Value manifest) {
  const Value spec = pod_spec_of(manifest);
  if (spec[kAccount].text().empty() == spec[kAccountAlias].text().empty()) return {};
  return spec[kAccount].text().empty() ? kAccount : kAccountAlias;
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
  const std::string_view missing = missing_account_field(manifest);
  if (missing.empty()) return manifest;
  return with_pod_spec_field(arena, manifest, missing,
                             pod_spec_of(manifest)[missing == kAccount ? kAccountAlias : kAccount]);
}

Value without_added_account_field(Arena& arena, Value sent, Value manifest) {
  const std::string_view added = missing_account_field(manifest);
  if (added.empty() || !pod_spec_of(sent)[added].exists()) return {};
  return with_pod_spec_field(arena, sent, added, {});
}

std::string_view account_left_behind(Value result, Value manifest) {
  const std::string_view account = pod_spec_of(result)[kAccount].text();
  const Value wanted = pod_spec_of(manifest);
  if (account.empty() || !wanted.exists() || wanted[kAccount].is_set() || wanted[kAccountAlias].is_set())
    return {};
  const bool is_wanted_by_others =
      std::ranges::any_of(result["metadata"]["managedFields"].items(), [](Value entry) {
        const Value owned = pod_spec_of(entry["fieldsV1"], "f:");
        return owned["f:serviceAccountName"].exists() ||
               (entry["operation"].text() == "Apply" && owned["f:serviceAccount"].exists());
      });
  return is_wanted_by_others ? std::string_view() : account;
}

}  // namespace kfast
