#include "merge/same_effect.h"

#include <algorithm>
#include <array>

#include "base/encoding.h"
#include "base/text.h"
#include "manifest/secrets.h"
#include "merge/keyed_list.h"
#include "merge/merge_patch.h"
#include "value/edit.h"
#include "value/json_writer.h"
#include "value/quantities.h"

namespace kfast {
namespace {

struct ServerDefault {
  std::string_view definition;  // Empty for any.
  std::string_view field;
  std::string_view json;
};

// Defaults that stand in no schema, of fields that manifests set to null or that lie in lists that
// are sent whole.
constexpr auto kServerDefaults = std::to_array<ServerDefault>({
    {"", "metadata", "{}"},
    {"", "metadata", R"({"creationTimestamp":null})"},
    {"Container", "resources", "{}"},
    {"PodSpec", "securityContext", "{}"},
    {"PodSpec", "restartPolicy", R"("Always")"},
    {"PodSpec", "dnsPolicy", R"("ClusterFirst")"},
    {"ObjectFieldSelector", "apiVersion", R"("v1")"},
    {"ResourceFieldSelector", "divisor", R"("0")"},
    {"NetworkPolicyPort", "protocol", R"("TCP")"},
    {"EndpointPort", "protocol", R"("TCP")"},
    {"Subject", "apiGroup", R"("rbac.authorization.k8s.io")"},
    {"RuleWithOperations", "scope", R"("*")"},
    {"NamedRuleWithOperations", "scope", R"("*")"},
    {"ServiceAccountTokenProjection", "expirationSeconds", "3600"},
    {"PersistentVolumeClaim", "apiVersion", R"("v1")"},
    {"PersistentVolumeClaim", "kind", R"("PersistentVolumeClaim")"},
    {"PersistentVolumeClaim", "status", R"({"phase":"Pending"})"},
    {"PersistentVolumeClaimSpec", "volumeMode", R"("Filesystem")"},
    {"DeploymentStrategy", "rollingUpdate", R"({"maxSurge":"25%","maxUnavailable":"25%"})"},
});

// Fields whose false or 0 the server does not keep. No schema tells them from those that it does.
bool drops_zero(const Schema& parent, std::string_view field) {
  if (parent.name == "JSONSchemaProps")
    return is_one_of(
        field, {"nullable", "uniqueItems", "x-kubernetes-int-or-string", "x-kubernetes-embedded-resource"});
  if (field == "readOnly") return parent.name != "CSIVolumeSource" && parent.name != "AzureDiskVolumeSource";
  return is_one_of(field, {"hostNetwork", "hostPID", "hostIPC", "stdin", "stdinOnce", "tty", "paused",
                           "minReadySeconds", "initialDelaySeconds", "publishNotReadyAddresses", "hostPort",
                           "globalDefault", "deprecated", "preserveUnknownFields"}) ||
         (parent.name == "CustomResourceColumnDefinition" && field == "priority");
}

bool is_dropped(Value value, const Schema& parent, std::string_view field, Sureness sureness) {
  const Schema* schema = parent.child(field);
  if (schema == nullptr || schema->type == Schema::Type::any) return false;
  if (value.is_null() || (value.is_list() && value.size() == 0 && schema->type == Schema::Type::list))
    return true;
  if (value.is_map()) return value.size() == 0 && schema->other_values != nullptr;
  if (sureness == Sureness::certain || parent.properties.empty()) return false;
  if (value.is_string()) return value.text().empty() && !field.ends_with("ClassName");
  return (value == Value::of_bool(false) || value == Value::of_integer(0)) && drops_zero(parent, field);
}

bool is_defaulted(Value value, const Schema& parent, std::string_view field) {
  if (value == property_of(&parent, field).definition["default"]) return true;
  return std::ranges::any_of(kServerDefaults, [&](const ServerDefault& known) {
    return known.field == field && (known.definition.empty() || known.definition == parent.name) &&
           known.json == to_json(value);
  });
}

bool stores_the_same_map(Value live, Value patched, const Schema& schema, Sureness sureness) {
  const bool counts_on_defaults = sureness == Sureness::likely && !schema.properties.empty();
  const auto is_kept = [&](const Member& member) {
    const Value stored = live[member.name()];
    if (!stored.exists()) return is_dropped(member.value, schema, member.name(), sureness);
    if (counts_on_defaults && member.value == Value::of_string("") &&
        is_defaulted(stored, schema, member.name()))
      return true;
    return stores_the_same(stored, member.value, schema.child(member.name()), sureness);
  };
  const auto comes_back = [&](const Member& member) {
    return patched[member.name()].exists() || (member.value.is_null() && !schema.properties.empty()) ||
           (counts_on_defaults && is_defaulted(member.value, schema, member.name()));
  };
  return std::ranges::all_of(patched.members(), is_kept) && std::ranges::all_of(live.members(), comes_back);
}

}  // namespace

bool stores_the_same(Value live, Value patched, const Schema* schema, Sureness sureness) {
  if (live.is_shared_with(patched)) return true;
  if (schema == nullptr || schema->type == Schema::Type::any) return live == patched;
  if (schema->type == Schema::Type::quantity) {
    const auto stored = quantity_of(live);
    const auto wanted = quantity_of(patched);
    // The server keeps 1Gi and 1073741824 apart, but writes 0.5 as 500m.
    return stored && stored == wanted &&
           (sureness == Sureness::likely || stored->notation() == wanted->notation());
  }
  if (live.is_map() && patched.is_map()) return stores_the_same_map(live, patched, *schema, sureness);
  if (!live.is_list() || !patched.is_list()) return live == patched;
  return std::ranges::equal(live.items(), patched.items(),
                            [&](Value a, Value b) { return stores_the_same(a, b, schema->items, sureness); });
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
