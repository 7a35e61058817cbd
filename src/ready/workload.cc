#include "ready/workload.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "ready/status.h"
#include "value/edit.h"

namespace kfast::ready {
namespace {

std::string requirement_text(Value expression) {
  const std::string_view key = expression["key"].text();
  const std::string_view test = expression["operator"].text();
  if (test == "Exists") return std::string(key);
  if (test == "DoesNotExist") return fmt::format("!{}", key);
  std::vector<std::string_view> values;
  for (const Value value : expression["values"].items()) values.push_back(value.text());
  return fmt::format("{} {} ({})", key, to_lower(test), join(values, ","));
}

// The controller's own test. Revision numbers lag behind a rollback.
bool has_same_template(Value replica_set, Value deployment) {
  Arena arena;
  const auto unhashed = [&](Value object) {
    return with(arena, object["spec"]["template"], {"metadata", "labels", "pod-template-hash"}, {});
  };
  return unhashed(replica_set) == unhashed(deployment);
}

Value revision_label(Value object) { return object["metadata"]["labels"]["controller-revision-hash"]; }

// Absent until the controller has made the revision of this generation.
Value current_revision_label(const Workload& workload) {
  if (!is_observed(workload.live)) return {};
  if (workload.kind == "StatefulSet") return workload.live["status"]["updateRevision"];
  Value latest;
  for (const Value revision : workload.revisions) {
    if (is_controlled_by(revision, workload.live) &&
        revision["revision"].integer() >= latest["revision"].integer())
      latest = revision;
  }
  return revision_label(latest);
}

}  // namespace

bool has_pods(const Resource& resource) {
  return is_one_of(resource.group_kind(), {"Deployment.apps", "StatefulSet.apps", "DaemonSet.apps",
                                           "ReplicaSet.apps", "ReplicationController", "Job.batch", "Pod"});
}

std::string_view revisions_plural(std::string_view kind) {
  return kind == "Deployment" ? "replicasets" : kind == "DaemonSet" ? "controllerrevisions" : "";
}

std::string selector_of(std::string_view kind, Value live) {
  const Value selector = live["spec"]["selector"];
  const Value labels = kind == "ReplicationController" ? selector : selector["matchLabels"];
  std::vector<std::string> requirements;
  for (const Member& label : labels.members())
    requirements.push_back(fmt::format("{}={}", label.name(), label.value.text()));
  for (const Value expression : selector["matchExpressions"].items())
    requirements.push_back(requirement_text(expression));
  return join(requirements, ",");
}

bool is_controlled_by(Value object, Value owner) {
  return std::ranges::any_of(object["metadata"]["ownerReferences"].items(), [&](Value reference) {
    return reference["controller"].is_true() && reference["uid"] == owner["metadata"]["uid"];
  });
}

Value pod_owner(const Workload& workload) {
  if (workload.kind != "Deployment") return workload.live;
  Value oldest;
  const auto born = [](Value object) { return object["metadata"]["creationTimestamp"].text(); };
  for (const Value set : workload.revisions) {
    if (is_controlled_by(set, workload.live) && has_same_template(set, workload.live) &&
        (!oldest.exists() || born(set) < born(oldest)))
      oldest = set;
  }
  return oldest;
}

std::vector<Value> current_pods(const Workload& workload) {
  if (workload.kind == "Pod") return {workload.live};
  const Value owner = pod_owner(workload);
  const bool goes_by_label = is_one_of(workload.kind, {"StatefulSet", "DaemonSet"});
  const Value label = goes_by_label ? current_revision_label(workload) : Value();
  std::vector<Value> pods;
  if (!owner.exists() || (goes_by_label && !label.is_set())) return pods;
  for (const Value pod : workload.pods) {
    if (is_controlled_by(pod, owner) && !pod["metadata"]["deletionTimestamp"].is_set() &&
        (!goes_by_label || revision_label(pod) == label))
      pods.push_back(pod);
  }
  return pods;
}

}  // namespace kfast::ready
