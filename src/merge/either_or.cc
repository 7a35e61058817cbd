#include "merge/either_or.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "value/edit.h"

namespace kfast {
namespace {

struct Alternatives {
  std::string_view definition;
  std::array<std::string_view, 5> fields;
};

// Volumes, a pod's resource claims and a Deployment's strategy need no row, since their schema has
// `retainKeys`. Nor does what lies in a list that is sent whole: envFrom, Ingress rules, metrics.
constexpr auto kAlternatives = std::to_array<Alternatives>({
    {"APIServiceSpec", {"caBundle", "insecureSkipTLSVerify"}},
    {"EnvVar", {"value", "valueFrom"}},
    {"EnvVarSource", {"configMapKeyRef", "fieldRef", "fileKeyRef", "resourceFieldRef", "secretKeyRef"}},
    {"IngressBackend", {"resource", "service"}},
    {"LifecycleHandler", {"exec", "httpGet", "sleep", "tcpSocket"}},
    {"ParamRef", {"name", "selector"}},
    {"PodDisruptionBudgetSpec", {"maxUnavailable", "minAvailable"}},
    {"Probe", {"exec", "grpc", "httpGet", "tcpSocket"}},
    {"ServiceBackendPort", {"name", "number"}},
    {"VolumeMount", {"subPath", "subPathExpr"}},
    {"WebhookClientConfig", {"service", "url"}},
});

// A field that goes with one value of another field, its discriminator.
struct Variant {
  std::string_view definition;
  std::string_view field;
  std::string_view discriminator;
  std::string_view value;
  bool is_default = false;
};

constexpr auto kVariants = std::to_array<Variant>({
    {"AppArmorProfile", "localhostProfile", "type", "Localhost"},
    {"CustomResourceConversion", "webhook", "strategy", "Webhook"},
    {"DaemonSetUpdateStrategy", "rollingUpdate", "type", "RollingUpdate", true},
    {"IngressClassParametersReference", "namespace", "scope", "Namespace"},
    {"LimitResponse", "queuing", "type", "Queue"},
    {"PriorityLevelConfigurationSpec", "exempt", "type", "Exempt"},
    {"PriorityLevelConfigurationSpec", "limited", "type", "Limited"},
    {"SeccompProfile", "localhostProfile", "type", "Localhost"},
    {"ServiceSpec", "externalName", "type", "ExternalName"},
    {"ServiceSpec", "loadBalancerSourceRanges", "type", "LoadBalancer"},
    {"StatefulSetUpdateStrategy", "rollingUpdate", "type", "RollingUpdate", true},
});

// Templates write `false`, 0 and "" for the alternative that they do not take. But a variable may be empty,
// and a budget 0.
bool is_chosen(Value value, std::string_view definition) {
  if (is_one_of(definition, {"EnvVar", "PodDisruptionBudgetSpec"})) return value.is_set();
  return value.is_set() && value != Value::of_bool(false) && value != Value::of_integer(0) &&
         value != Value::of_string("");
}

// A key of a ConfigMap stands in `data` or in `binaryData`.
Value with_moved_keys_deleted(Arena& arena, Value patch, Value modified, Value live, std::string_view from,
                              std::string_view to) {
  if (!live[from].is_map() || (patch[from].exists() && !patch[from].is_map())) return patch;
  MapBuilder changes;
  for (const auto& [key, value] : patch[to].members()) {
    const std::string_view name = key.text();
    if (value.is_set() && live[from][name].exists() && !modified[from][name].exists() &&
        !patch[from][name].exists())
      changes.add(key, Value::null());
  }
  if (changes.empty()) return patch;
  for (const Member& member : patch[from].members()) changes.add(member.key, member.value);
  return with(arena, patch, from, changes.build(arena));
}

}  // namespace

Value with_rivals_deleted(Arena& arena, Value patch, Value modified, Value live, const Schema& schema) {
  const auto remove = [&](std::string_view field) {
    if (live[field].is_set() && !modified[field].exists()) patch = with(arena, patch, field, Value::null());
  };
  const auto sets = [&](std::string_view field) {
    return !field.empty() && is_chosen(patch[field], schema.name);
  };
  for (const auto& [definition, fields] : kAlternatives) {
    if (definition == schema.name && std::ranges::any_of(fields, sets)) std::ranges::for_each(fields, remove);
  }
  for (const Variant& variant : kVariants) {
    if (variant.definition != schema.name) continue;
    const Value change = patch[variant.discriminator];
    const bool is_reset = change.is_null() && !variant.is_default;
    if (is_reset || (sets(variant.discriminator) && change.text() != variant.value)) remove(variant.field);
    if (variant.is_default && sets(variant.field) && live[variant.discriminator].text() != variant.value)
      remove(variant.discriminator);
  }
  if (schema.name != "ConfigMap") return patch;
  patch = with_moved_keys_deleted(arena, patch, modified, live, "binaryData", "data");
  return with_moved_keys_deleted(arena, patch, modified, live, "data", "binaryData");
}

}  // namespace kfast
