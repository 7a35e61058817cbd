#include "admission/references.h"

#include <algorithm>
#include <set>

#include "admission/workloads.h"
#include "base/spelling.h"
#include "base/text.h"
#include "validate/members.h"

namespace kfast::admission {
namespace {

using Visitor = std::function<void(const Reference&)>;

constexpr GroupKind kReferredMap{"", "ConfigMap"};
constexpr GroupKind kReferredSecret{"", "Secret"};
constexpr std::string_view kKeyedFields[] = {"data", "stringData", "binaryData"};

void visit_name(GroupKind kind, const Field& name, const Visitor& visit) {
  if (!name.text().empty()) visit({kind, name.text(), {}, name});
}

// A reference to one key, or a source of files or variables.
void visit_data(GroupKind kind, const Field& source, std::string_view name_key, const Visitor& visit) {
  const Field name = source[name_key];
  if (name.text().empty() || source["optional"].is_true()) return;
  visit({kind, name.text(), {}, name});
  if (const Field key = source["key"]; !key.text().empty()) visit({kind, name.text(), key.text(), key});
  for (const Field item : source["items"].items()) {
    if (const Field key = item["key"]; !key.text().empty()) visit({kind, name.text(), key.text(), key});
  }
}

void visit_containers(const Field& containers, const Visitor& visit) {
  for (const Field container : containers.items()) {
    for (const Field variable : container["env"].items()) {
      const Field source = variable["valueFrom"];
      if (!source.is_set()) continue;
      visit_data(kReferredMap, source["configMapKeyRef"], "name", visit);
      visit_data(kReferredSecret, source["secretKeyRef"], "name", visit);
    }
    for (const Field source : container["envFrom"].items()) {
      visit_data(kReferredMap, source["configMapRef"], "name", visit);
      visit_data(kReferredSecret, source["secretRef"], "name", visit);
    }
  }
}

// A claim that names its volume needs no class to exist.
void visit_claim(const Field& claim, const Visitor& visit) {
  if (claim["spec"]["volumeName"].is_empty())
    visit_name({"storage.k8s.io", "StorageClass"}, claim["spec"]["storageClassName"], visit);
}

void visit_volume(const Field& volume, const Visitor& visit) {
  visit_data(kReferredMap, volume["configMap"], "name", visit);
  visit_data(kReferredSecret, volume["secret"], "secretName", visit);
  for (const Field source : volume["projected"]["sources"].items()) {
    visit_data(kReferredMap, source["configMap"], "name", visit);
    visit_data(kReferredSecret, source["secret"], "name", visit);
  }
  visit_name({"", "PersistentVolumeClaim"}, volume["persistentVolumeClaim"]["claimName"], visit);
  visit_claim(volume["ephemeral"]["volumeClaimTemplate"], visit);
}

bool is_filled_in_later(Value object) {
  if (object["type"].text() == "kubernetes.io/service-account-token") return true;
  // An empty one with annotations asks a controller for its contents, as for a CA bundle.
  const Value metadata = object["metadata"];
  return std::ranges::all_of(kKeyedFields,
                             [&](std::string_view field) { return object[field].size() == 0; }) &&
         metadata["annotations"].size() + metadata["labels"].size() > 0;
}

bool may_have_key(const Setting* setting, std::string_view key) {
  return setting != nullptr && (is_filled_in_later(setting->object) ||
                                std::ranges::any_of(kKeyedFields, [&](std::string_view field) {
                                  return setting->object[field][key].exists();
                                }));
}

std::string hint_for_key(const Setting& setting, const Reference& reference) {
  constexpr std::size_t kMostCandidates = 200;
  std::vector<std::string_view> keys;
  // A slip can turn a Secret's value into a key.
  if (reference.kind == kReferredMap)
    for_each_key(setting.object, [&](std::string_view key) { keys.push_back(key); });
  const std::string nearest = keys.size() > kMostCandidates ? "" : did_you_mean(reference.key, keys);
  return nearest.empty() ? "add it, or mark the reference as optional" : nearest;
}

}  // namespace

void for_each_reference(GroupKind kind, const Field& object, const Visitor& visit) {
  if (is_same_name(kind.kind, "PersistentVolumeClaim") && kind.group.empty())
    return visit_claim(object, visit);
  const Field spec = pod_spec_in(kind, object);
  if (!spec.is_set()) return;
  visit_containers(spec["initContainers"], visit);
  visit_containers(spec["containers"], visit);
  const Field claims = object["spec"]["volumeClaimTemplates"];
  const rules::ItemIndex replacements(claims.value(),
                                      [](Value claim) { return claim["metadata"]["name"].text(); });
  for (const Field volume : spec["volumes"].items()) {
    if (!replacements.has(volume["name"].text())) visit_volume(volume, visit);
  }
  for (const Field claim : claims.items()) visit_claim(claim, visit);
  const Field account = spec[spec["serviceAccountName"].is_empty() ? "serviceAccount" : "serviceAccountName"];
  if (account.text() != "default") visit_name({"", "ServiceAccount"}, account, visit);
  visit_name({"scheduling.k8s.io", "PriorityClass"}, spec["priorityClassName"], visit);
  visit_name({"node.k8s.io", "RuntimeClass"}, spec["runtimeClassName"], visit);
}

bool for_each_key(Value object, const std::function<void(std::string_view)>& visit) {
  if (is_filled_in_later(object)) return false;
  for (const std::string_view field : kKeyedFields) {
    for (const Member& entry : object[field].members()) visit(entry.name());
  }
  return true;
}

bool lacks_key(const Settings& settings, std::string_view namespace_name, const Reference& reference) {
  const Setting* last = settings.find(reference.kind, namespace_name, reference.name, kAfterTheRun);
  // An apply keeps the keys that others gave the live object.
  return last != nullptr && !reference.key.empty() && !may_have_key(last, reference.key) &&
         !may_have_key(settings.find(reference.kind, namespace_name, reference.name, 1), reference.key);
}

void check_references(const Settings& settings, GroupKind kind, std::string_view namespace_name,
                      const Field& object) {
  std::set<std::pair<GroupKind, std::string_view>> reported;
  for_each_reference(kind, object, [&](const Reference& reference) {
    const std::string_view scope = reference.scope(namespace_name);
    const Setting* found = settings.find(reference.kind, scope, reference.name, kAfterTheRun);
    if (found != nullptr && lacks_key(settings, scope, reference)) {
      reference.field.report(Severity::error, Rule::missing_reference,
                             fmt::format("the {} {} has no key {}", reference.kind.kind,
                                         in_quotes(reference.name), in_quotes(reference.key)),
                             hint_for_key(*found, reference));
    }
    // The cluster puts this one into each new namespace.
    if (found != nullptr || !settings.is_complete(reference.kind, scope) ||
        reference.name == "kube-root-ca.crt")
      return;
    if (reported.emplace(reference.kind, reference.name).second) {
      reference.field.report(Severity::error, Rule::missing_reference,
                             fmt::format("the {} {} is neither in the cluster nor in the input",
                                         reference.kind.kind, in_quotes(reference.name)));
    }
  });
}

}  // namespace kfast::admission
