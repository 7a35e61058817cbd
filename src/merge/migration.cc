#include "merge/migration.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "manifest/metadata.h"
#include "merge/field_set.h"
#include "merge/ownership.h"
#include "merge/same_effect.h"

namespace kfast {
namespace {

struct Fallback {
  std::string_view definition;
  std::string_view field;
  std::string_view json;
};

// What the server puts in the place of the fields that manifests most often set and then drop.
constexpr auto kFallbacks = std::to_array<Fallback>({
    {"Container", "resources", "{}"},
    {"Container", "terminationMessagePath", R"("/dev/termination-log")"},
    {"Container", "terminationMessagePolicy", R"("File")"},
    {"ConfigMapVolumeSource", "defaultMode", "420"},
    {"CronJobSpec", "concurrencyPolicy", R"("Allow")"},
    {"CronJobSpec", "failedJobsHistoryLimit", "1"},
    {"CronJobSpec", "successfulJobsHistoryLimit", "3"},
    {"CronJobSpec", "suspend", "false"},
    {"DaemonSetSpec", "revisionHistoryLimit", "10"},
    {"DaemonSetSpec", "updateStrategy",
     R"({"type":"RollingUpdate","rollingUpdate":{"maxSurge":0,"maxUnavailable":1}})"},
    {"DeploymentSpec", "progressDeadlineSeconds", "600"},
    {"DeploymentSpec", "replicas", "1"},
    {"DeploymentSpec", "revisionHistoryLimit", "10"},
    {"DeploymentSpec", "strategy",
     R"({"type":"RollingUpdate","rollingUpdate":{"maxSurge":"25%","maxUnavailable":"25%"}})"},
    {"DeploymentStrategy", "rollingUpdate", R"({"maxSurge":"25%","maxUnavailable":"25%"})"},
    {"DeploymentStrategy", "type", R"("RollingUpdate")"},
    {"HorizontalPodAutoscalerSpec", "minReplicas", "1"},
    {"HTTPGetAction", "path", R"("/")"},
    {"HTTPGetAction", "scheme", R"("HTTP")"},
    {"PodSpec", "dnsPolicy", R"("ClusterFirst")"},
    {"PodSpec", "restartPolicy", R"("Always")"},
    {"PodSpec", "schedulerName", R"("default-scheduler")"},
    {"PodSpec", "securityContext", "{}"},
    {"PodSpec", "terminationGracePeriodSeconds", "30"},
    {"Probe", "failureThreshold", "3"},
    {"Probe", "periodSeconds", "10"},
    {"Probe", "successThreshold", "1"},
    {"Probe", "timeoutSeconds", "1"},
    {"ReplicaSetSpec", "replicas", "1"},
    {"RollingUpdateDeployment", "maxSurge", R"("25%")"},
    {"RollingUpdateDeployment", "maxUnavailable", R"("25%")"},
    {"Secret", "type", R"("Opaque")"},
    {"SecretVolumeSource", "defaultMode", "420"},
    {"ServiceSpec", "internalTrafficPolicy", R"("Cluster")"},
    {"ServiceSpec", "sessionAffinity", R"("None")"},
    {"ServiceSpec", "type", R"("ClusterIP")"},
    {"StatefulSetSpec", "podManagementPolicy", R"("OrderedReady")"},
    {"StatefulSetSpec", "replicas", "1"},
    {"StatefulSetSpec", "revisionHistoryLimit", "10"},
    {"StatefulSetSpec", "updateStrategy", R"({"type":"RollingUpdate","rollingUpdate":{"partition":0}})"},
});

Value default_pull_policy(std::string_view image) {
  const auto [name, digest] = cut(image, '@');
  const std::string_view tag = cut(name.substr(name.rfind('/') + 1), ':').second;
  return Value::of_string(tag == "latest" || (tag.empty() && digest.empty()) ? "Always" : "IfNotPresent");
}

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
    for (const auto& [key, given] : shares.given.members()) {
      if (key.text() == ".") continue;
      const ItemName name(key.text());
      const auto item =
          std::ranges::find_if(items, [&](Value one) { return one.exists() && name.names(one); });
      if (item == items.end()) continue;
      const Shares inner{given, shares.kept[key.text()], part_named(shares.original, key.text(), true)};
      // To own a field of an item does not keep the item.
      const bool is_kept = inner.kept.exists() && (inner.kept.size() == 0 || inner.kept["."].exists());
      *item = is_kept || !inner.original.exists() ? pruned(*item, inner, schema) : Value();
    }
    std::erase_if(items, [](Value item) { return !item.exists(); });
    return Value::of_list(arena_, items);
  }

  // Absent if there is none, or it is not known.
  Value fallback(Value map, const Schema& schema, std::string_view field) {
    if (is_custom_) return schema.child(field) == nullptr ? Value() : schema.child(field)->default_value;
    if (schema.name == "Container" && field == "imagePullPolicy")
      return default_pull_policy(map["image"].text());
    if (schema.name == "ServicePort" && field == "targetPort") return map["port"];
    if (field == "protocol") return Value::of_string("TCP");
    // The server keeps what it has allocated.
    if (schema.name == "ServiceSpec" && is_one_of(field, {"clusterIP", "clusterIPs", "ipFamilies"}))
      return map[field];
    if (schema.name == "DeploymentStrategy" && map["type"].text() == "Recreate" && field != "type") return {};
    for (const Fallback& known : kFallbacks) {
      if (known.definition != schema.name || known.field != field) continue;
      const Result<JsonDocument> parsed = JsonDocument::parse(fmt::format("[{}]", known.json));
      if (parsed) return deep_copy(arena_, parsed->root().items()[0]);
    }
    return {};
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
                                 std::string_view manager, const KindSchema* schema) {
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

  const Value left =
      Migration(arena, is_custom).pruned(dry_run_answer, shares, schema == nullptr ? nullptr : schema->root);
  Value result = with(arena, left, {"metadata", "managedFields"}, Value::of_list(arena, entries));
  const Value generation = result["metadata"]["generation"];
  if (generation.is_integer() &&
      with(arena, left, "metadata", {}) != with(arena, dry_run_answer, "metadata", {}))
    result = with(arena, result, {"metadata", "generation"}, Value::of_integer(generation.integer() + 1));
  return result;
}

}  // namespace kfast
