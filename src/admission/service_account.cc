#include "admission/service_account.h"

#include <algorithm>
#include <vector>

#include "admission/appended.h"
#include "value/edit.h"

namespace kfast::admission {
namespace {

constexpr std::string_view kTokenPath = "/var/run/secrets/kubernetes.io/serviceaccount";
constexpr std::string_view kTokenVolumePrefix = "kube-api-access-";
// The server draws the last five characters.
constexpr std::string_view kNewTokenVolume = "kube-api-access-xxxxx";

Value make_token_volume(Arena& arena) {
  const auto list_of = [&](const MapBuilder& item) {
    const Value only = item.build(arena);
    return Value::of_list(arena, {&only, 1});
  };
  const auto source = [&](std::string_view type, const MapBuilder& fields) {
    return MapBuilder().add(type, fields.build(arena)).build(arena);
  };
  const Value own_namespace =
      MapBuilder().add("apiVersion", "v1").add("fieldPath", "metadata.namespace").build(arena);
  const Value sources[] = {
      source("serviceAccountToken",
             MapBuilder().add("expirationSeconds", Value::of_integer(3607)).add("path", "token")),
      source("configMap",
             MapBuilder()
                 .add("name", "kube-root-ca.crt")
                 .add("items", list_of(MapBuilder().add("key", "ca.crt").add("path", "ca.crt")))),
      source("downwardAPI",
             MapBuilder().add(
                 "items", list_of(MapBuilder().add("path", "namespace").add("fieldRef", own_namespace))))};
  const Value projected = MapBuilder()
                              .add("sources", Value::of_list(arena, sources))
                              .add("defaultMode", Value::of_integer(0644))
                              .build(arena);
  return MapBuilder().add("name", kNewTokenVolume).add("projected", projected).build(arena);
}

// The same for every Pod, so it is made once.
Value token_volume() {
  struct Tree {
    Arena arena;
    Value root = make_token_volume(arena);
  };
  static const Tree tree;
  return tree.root;
}

bool lacks_token_mount(Value container) {
  return std::ranges::none_of(container["volumeMounts"].items(),
                              [](Value mount) { return mount["mountPath"].text() == kTokenPath; });
}

Value with_token(Arena& arena, Value spec) {
  const std::span<const Value> volumes = spec["volumes"].items();
  const auto own = std::ranges::find_if(
      volumes, [](Value volume) { return volume["name"].text().starts_with(kTokenVolumePrefix); });
  const Value mount = MapBuilder()
                          .add("name", own == volumes.end() ? kNewTokenVolume : (*own)["name"].text())
                          .add("readOnly", Value::of_bool(true))
                          .add("mountPath", kTokenPath)
                          .build(arena);
  bool is_mounted = false;
  for (const std::string_view key : {"initContainers", "containers"}) {
    const Value list = spec[key];
    if (std::ranges::none_of(list.items(), lacks_token_mount)) continue;
    is_mounted = true;
    std::vector<Value> containers;
    for (const Value container : list.items()) {
      containers.push_back(
          lacks_token_mount(container) ? with_appended(arena, container, "volumeMounts", mount) : container);
    }
    spec = with(arena, spec, key, Value::of_list(arena, containers).at_offset(list.offset()));
  }
  return is_mounted && own == volumes.end() ? with_appended(arena, spec, "volumes", token_volume()) : spec;
}

Value without_token_item(Arena& arena, Value map, std::string_view key) {
  std::vector<Value> items(map[key].items().begin(), map[key].items().end());
  std::erase_if(items, [](Value item) { return item["name"].text() == kNewTokenVolume; });
  return with(arena, map, key, items.empty() ? Value() : Value::of_list(arena, items));
}

}  // namespace

Value with_service_account(Arena& arena, const Settings& settings, const Request& request, Value spec) {
  if (spec["serviceAccountName"].text().empty()) {
    for (const std::string_view key : {"serviceAccountName", "serviceAccount"})
      spec = with(arena, spec, key, Value::of_string("default"));
  }
  const Setting* known = settings.find({"", "ServiceAccount"}, request.namespace_name,
                                       spec["serviceAccountName"].text(), request.stage);
  const Value account = known == nullptr ? Value() : known->object;
  if (spec["imagePullSecrets"].size() == 0 && account["imagePullSecrets"].size() > 0)
    spec = with(arena, spec, "imagePullSecrets", account["imagePullSecrets"]);

  constexpr std::string_view kAutomount = "automountServiceAccountToken";
  const Value automount = spec[kAutomount].is_set() ? spec[kAutomount] : account[kAutomount];
  return automount.is_true() || !automount.is_set() ? with_token(arena, spec) : spec;
}

Value without_assumed_token(Arena& arena, const Settings& settings, const Request& request, Value pod) {
  if (!request.resource.is("", "Pod") || pod["spec"]["automountServiceAccountToken"].is_set()) return {};
  Value spec = without_token_item(arena, pod["spec"], "volumes");
  if (spec["volumes"].size() == pod["spec"]["volumes"].size() ||
      settings.find({"", "ServiceAccount"}, request.namespace_name, spec["serviceAccountName"].text(),
                    request.stage) != nullptr)
    return {};
  for (const std::string_view key : {"initContainers", "containers"}) {
    std::vector<Value> containers;
    for (const Value container : spec[key].items())
      containers.push_back(without_token_item(arena, container, "volumeMounts"));
    if (!containers.empty()) spec = with(arena, spec, key, Value::of_list(arena, containers));
  }
  return with(arena, pod, "spec", spec);
}

}  // namespace kfast::admission
