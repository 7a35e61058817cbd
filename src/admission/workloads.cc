#include "admission/workloads.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "value/edit.h"

namespace kfast::admission {
namespace {

struct WorkloadKind {
  GroupKind kind;
  std::string_view owner_api_version;
  std::string_view owner_kind;             // Of its Pods.
  std::array<std::string_view, 4> labels;  // What the controller adds to them.
};

constexpr std::array<std::string_view, 4> kJobLabels = {
    "job-name", "controller-uid", "batch.kubernetes.io/job-name", "batch.kubernetes.io/controller-uid"};

constexpr WorkloadKind kWorkloadKinds[] = {
    {{"apps", "Deployment"}, "apps/v1", "ReplicaSet", {"pod-template-hash"}},
    {{"apps", "StatefulSet"},
     "apps/v1",
     "StatefulSet",
     {"controller-revision-hash", "statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"}},
    {{"apps", "DaemonSet"}, "apps/v1", "DaemonSet", {"controller-revision-hash", "pod-template-generation"}},
    {{"batch", "Job"}, "batch/v1", "Job", kJobLabels},
    {{"batch", "CronJob"}, "batch/v1", "Job", kJobLabels},
    {{"apps", "ReplicaSet"}, "apps/v1", "ReplicaSet"},
    {{"", "ReplicationController"}, "v1", "ReplicationController"},
};

const WorkloadKind* find_workload_kind(GroupKind kind) {
  const auto* found = std::ranges::find_if(kWorkloadKinds, [&](const WorkloadKind& one) {
    return is_same_name(kind.kind, one.kind.kind) && kind.group == one.kind.group;
  });
  return found == std::end(kWorkloadKinds) ? nullptr : found;
}

Value metadata_of_pod(Arena& arena, const WorkloadKind& kind, Value workload, Value written) {
  // Stands for a hash, a uid or an index.
  const Value generated = Value::of_string("0");
  const Value name = workload["metadata"]["name"];
  Value labels = written["labels"];
  for (const std::string_view key : kind.labels) {
    if (!key.empty() && !labels[key].exists()) labels = with(arena, labels, key, generated);
  }
  const Value owner = MapBuilder()
                          .add("apiVersion", kind.owner_api_version)
                          .add("kind", kind.owner_kind)
                          .add("name", name.exists() ? name : generated)
                          .add("uid", generated)
                          .add("controller", Value::of_bool(true))
                          .build(arena);
  return MapBuilder()
      .add("generateName", arena.copy(fmt::format("{}-", owner["name"].text())))
      .add("namespace", workload["metadata"]["namespace"])
      .add("labels", labels)
      .add("annotations", written["annotations"])
      .add("finalizers", written["finalizers"])
      .add("ownerReferences", Value::of_list(arena, {&owner, 1}))
      .build(arena);
}

Value core_object(Arena& arena, std::string_view kind, Value metadata, Value spec) {
  return MapBuilder()
      .add("apiVersion", "v1")
      .add("kind", kind)
      .add("metadata", metadata)
      .add("spec", spec)
      .build(arena);
}

// A claim takes the place of a volume with its name.
Value with_claim_volume(Arena& arena, Value pod_spec, Value volume_name, Value claim_name) {
  std::vector<Value> others;
  std::ranges::copy_if(pod_spec["volumes"].items(), std::back_inserter(others),
                       [&](Value volume) { return volume["name"] != volume_name; });
  others.push_back(with(arena, MapBuilder().add("name", volume_name).build(arena),
                        {"persistentVolumeClaim", "claimName"}, claim_name));
  return with(arena, pod_spec, "volumes", Value::of_list(arena, others));
}

std::int64_t count_pods(GroupKind kind, Value spec) {
  if (kind.group != "batch") return spec["replicas"].integer(1);
  const std::int64_t at_once = spec["parallelism"].integer(1);
  return spec["suspend"].is_true() ? 0 : std::min(at_once, spec["completions"].integer(at_once));
}

}  // namespace

bool is_workload(GroupKind kind) { return find_workload_kind(kind) != nullptr; }

Field pod_spec_in(GroupKind kind, const Field& object) {
  if (is_same_name(kind.kind, "Pod") && kind.group.empty()) return object["spec"];
  if (!is_workload(kind)) return object["no pod"];
  return (kind.kind == "CronJob" ? object["spec"]["jobTemplate"] : object)["spec"]["template"]["spec"];
}

std::vector<Offspring> offspring_of(Arena& arena, GroupKind kind, Value workload) {
  const WorkloadKind* known = find_workload_kind(kind);
  if (known == nullptr) return {};
  const bool is_cron_job = kind.kind == "CronJob";
  const Value spec = (is_cron_job ? workload["spec"]["jobTemplate"] : workload)["spec"];
  const std::int64_t count = count_pods(kind, spec);
  Value pod_spec = spec["template"]["spec"];
  if (count <= 0 || workload["spec"]["suspend"].is_true() || !pod_spec.is_map()) return {};

  std::vector<Offspring> all;
  for (const Value claim : spec["volumeClaimTemplates"].items()) {
    const Value volume_name = claim["metadata"]["name"];
    const Value name = Value::of_string(
        arena.copy(fmt::format("{}-{}-0", volume_name.text(), workload["metadata"]["name"].text())));
    Value metadata = with(arena, claim["metadata"], "name", name);
    metadata = with(arena, metadata, "namespace", workload["metadata"]["namespace"]);
    for (const auto& [key, label] : spec["selector"]["matchLabels"].members())
      metadata = with(arena, metadata, {"labels", key.text()}, label);
    all.push_back({core_object(arena, "PersistentVolumeClaim", metadata, claim["spec"]),
                   fmt::format("spec.volumeClaimTemplates[{}]", all.size()), count});
    pod_spec = with_claim_volume(arena, pod_spec, volume_name, name);
  }
  const Value metadata = metadata_of_pod(arena, *known, workload, spec["template"]["metadata"]);
  all.push_back({core_object(arena, "Pod", metadata, pod_spec),
                 is_cron_job ? "spec.jobTemplate.spec.template" : "spec.template", is_cron_job ? 0 : count});
  return all;
}

}  // namespace kfast::admission
