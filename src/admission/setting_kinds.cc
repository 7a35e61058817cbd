#include "admission/setting_kinds.h"

#include <algorithm>

#include "base/text.h"
#include "defaults/defaults.h"
#include "value/edit.h"

namespace kfast::admission {
namespace {

constexpr std::string_view kRegistrationGroup = "admissionregistration.k8s.io";

constexpr SettingKind kSettingKinds[] = {
    {{"", "ConfigMap"}, Role::keyed},
    {{"", "Secret"}, Role::keyed},
    {{"", "ServiceAccount"}, Role::context},
    {{"", "Namespace"}, Role::context},
    {{"", "LimitRange"}, Role::rule},
    {{"", "ResourceQuota"}, Role::rule},
    {{"scheduling.k8s.io", "PriorityClass"}, Role::context},
    {{"node.k8s.io", "RuntimeClass"}, Role::context},
    {{"storage.k8s.io", "StorageClass"}, Role::context},
    {{kRegistrationGroup, "ValidatingAdmissionPolicy"}, Role::rule},
    {{kRegistrationGroup, "ValidatingAdmissionPolicyBinding"}, Role::rule},
    {{kRegistrationGroup, "MutatingAdmissionPolicy"}, Role::rule},
    {{kRegistrationGroup, "MutatingAdmissionPolicyBinding"}, Role::rule},
    {{kRegistrationGroup, "MutatingWebhookConfiguration"}, Role::webhook},
};

bool sets_pod_security(Value namespace_object) {
  return std::ranges::any_of(namespace_object["metadata"]["labels"].members(), [](const Member& label) {
    return label.name().starts_with("pod-security.kubernetes.io/");
  });
}

// Whether it has labels or annotations tells an empty object from one that a controller fills in.
Value bare_metadata(Arena& arena, Value name, bool is_marked) {
  const Value bare = MapBuilder().add("name", name).build(arena);
  return is_marked ? with(arena, bare, {"annotations", ""}, Value::null()) : bare;
}

Value without_values(Arena& arena, Value object) {
  MapBuilder kept;
  for (const auto& [key, value] : object.members()) {
    if (!is_one_of(key.text(), {"data", "stringData", "binaryData"})) continue;
    MapBuilder keys;
    for (const Member& entry : value.members()) keys.add(entry.key, Value::null());
    kept.add(key, keys.build(arena));
  }
  const Value metadata = object["metadata"];
  const bool is_marked = metadata["annotations"].size() + metadata["labels"].size() > 0;
  return kept.add("type", object["type"])
      .add("metadata", bare_metadata(arena, metadata["name"], is_marked))
      .build(arena);
}

}  // namespace

std::span<const SettingKind> setting_kinds() { return kSettingKinds; }

std::set<std::string> groups_of_settings() {
  std::set<std::string> groups;
  for (const SettingKind& one : kSettingKinds) groups.emplace(one.kind.group);
  return groups;
}

Role role_of(GroupKind kind, Value object) {
  const auto* found = std::ranges::find_if(kSettingKinds, [&](const SettingKind& one) {
    return is_same_name(kind.kind, one.kind.kind) && kind.group == one.kind.group;
  });
  if (found == std::end(kSettingKinds)) return Role::none;
  return kind.kind == "Namespace" && sets_pod_security(object) ? Role::rule : found->role;
}

GroupKind group_kind_of(Value object) {
  const std::string_view api_version = object["apiVersion"].text();
  return {contains(api_version, "/") ? cut(api_version, '/').first : "", object["kind"].text()};
}

void ParameterKinds::add_those_of(GroupKind kind, Value object) {
  const Value parameter = object["spec"]["paramKind"];
  if (kind.group != kRegistrationGroup || !parameter.is_map()) return;
  const GroupKind named = group_kind_of(parameter);
  kinds_.emplace(named.group, named.kind);
}

bool ParameterKinds::has(GroupKind kind) const {
  return std::ranges::any_of(kinds_, [&](const auto& one) {
    return GroupKind{one.first, one.second} == kind;
  });
}

void SettingsBuilder::add(Value object, std::string_view otherwise, Stage written_at) {
  const GroupKind kind = group_kind_of(object);
  const std::string_view api_version = object["apiVersion"].text();
  const std::string_view written = object["metadata"]["namespace"].text();
  const Resource* resource = known_.resources.find(api_version, kind.kind);
  const bool is_namespaced = resource != nullptr ? resource->is_namespaced : !written.empty();
  const std::string_view namespace_name = !is_namespaced ? "" : written.empty() ? otherwise : written;
  Arena arena;
  if (role_of(kind, object) == Role::keyed && !parameters_.has(kind))
    return settings_.add(kind, namespace_name, without_values(arena, object), written_at);
  object = with(arena, placed_in(arena, object, namespace_name), {"metadata", "managedFields"}, Value());
  if (const KindSchema* schema =
          resource == nullptr ? nullptr : known_.schemas.find(api_version, kind.kind)) {
    object = with_defaults(arena, object, *resource, *schema, known_.minor);
  }
  settings_.add(kind, namespace_name, object, written_at);
}

void SettingsBuilder::add_expected(GroupKind kind, std::string_view namespace_name, std::string_view name) {
  Arena arena;
  settings_.add(kind, namespace_name,
                with(arena, {}, "metadata", bare_metadata(arena, Value::of_string(name), true)));
}

Value placed_in(Arena& arena, Value object, std::string_view namespace_name) {
  if (object["metadata"]["namespace"].text() == namespace_name) return object;
  return with(arena, object, {"metadata", "namespace"},
              namespace_name.empty() ? Value() : Value::of_string(namespace_name));
}

}  // namespace kfast::admission
