#include "review/effects.h"

#include <fmt/core.h>

#include "base/text.h"
#include "review/field_changes.h"

namespace kfast::review {
namespace {

using Kind = Effect::Kind;

bool runs_pods(const Resource& resource) {
  return rolls_out(resource) || resource.is("apps", "ReplicaSet") ||
         resource.is("", "ReplicationController") || resource.is("", "Pod");
}

// Nothing if the object does not tell, as a DaemonSet's manifest.
std::optional<std::int64_t> count_pods(const Resource& resource, Value workload) {
  const Value count = resource.kind == "Pod"         ? Value::of_integer(1)
                      : resource.kind == "DaemonSet" ? workload["status"]["desiredNumberScheduled"]
                                                     : workload["spec"]["replicas"];
  return count.is_integer() ? std::optional(count.integer()) : std::nullopt;
}

// With its verb, as in "its 3 Pods are".
std::string pods_are(std::optional<std::int64_t> count) {
  return !count ? "its Pods are" : *count == 1 ? "its 1 Pod is" : fmt::format("its {} Pods are", *count);
}

std::string lost_data(const Transition& change) {
  const Resource& resource = change.resource;
  const Value spec = change.before["spec"];
  if (change.action == Action::update) {
    const std::int64_t fewer = spec["replicas"].integer() - change.after["spec"]["replicas"].integer();
    const bool deletes_claims =
        change.after["spec"]["persistentVolumeClaimRetentionPolicy"]["whenScaled"].text() == "Delete";
    if (!resource.is("apps", "StatefulSet") || fewer <= 0 || !deletes_claims ||
        spec["volumeClaimTemplates"].size() == 0)
      return "";
    return fmt::format("the claims of {} are deleted as it scales down", counted(fewer, "Pod"));
  }
  if (change.action == Action::create) return "";
  const std::string_view goes = change.action == Action::replace ? "is deleted and made anew" : "is deleted";
  if (resource.is("", "PersistentVolumeClaim"))
    return fmt::format("the claim {}, and its volume may go with it", goes);
  if (resource.is("", "PersistentVolume")) return fmt::format("the volume {}", goes);
  if (resource.is("", "Namespace"))
    return fmt::format("the Namespace {}, and all that is in it is lost", goes);
  if (resource.is_crd()) return fmt::format("the CRD {}, and all objects of its kind are lost", goes);
  if (resource.is("apps", "StatefulSet") && spec["volumeClaimTemplates"].size() > 0 &&
      spec["persistentVolumeClaimRetentionPolicy"]["whenDeleted"].text() == "Delete")
    return "its claims are deleted with it";
  return "";
}

bool may_stop_all(Value most_unavailable, std::optional<std::int64_t> count) {
  if (most_unavailable.is_integer()) return count && most_unavailable.integer() >= *count;
  return most_unavailable.text() == "100%";
}

void add_rollout(const Transition& change, std::vector<Effect>& effects) {
  const Resource& resource = change.resource;
  const Value spec = change.after["spec"];
  const Schema* schema = change.schema == nullptr ? nullptr : change.schema->child("spec");
  if (!differs(change.before["spec"]["template"], spec["template"],
               schema == nullptr ? nullptr : schema->child("template")))
    return;
  const Value strategy = spec[resource.kind == "Deployment" ? "strategy" : "updateStrategy"];
  if (spec["paused"].is_true() || strategy["type"].text() == "OnDelete") return;
  const Value rolling = strategy["rollingUpdate"];
  const std::optional<std::int64_t> wanted = count_pods(resource, change.after);
  std::optional<std::int64_t> count = count_pods(resource, change.before);
  if (count && wanted && resource.kind == "StatefulSet")
    count = std::min(*count, *wanted) - rolling["partition"].integer();
  if (count.value_or(1) <= 0 || wanted == 0) return;
  effects.push_back(
      {Kind::restart, fmt::format("{} replaced, since the Pod template changes", pods_are(count))});
  if (strategy["type"].text() == "Recreate") {
    effects.push_back({Kind::downtime, "the strategy Recreate stops all Pods before it starts the new ones"});
  } else if (resource.kind == "StatefulSet" && wanted == 1) {
    effects.push_back({Kind::downtime, "its only Pod stops before the new one starts"});
  } else if (rolling["partition"].integer() == 0 && may_stop_all(rolling["maxUnavailable"], wanted)) {
    effects.push_back({Kind::downtime, "maxUnavailable lets all its Pods stop at once"});
  }
}

bool changes_an_image(Value before, Value after) {
  const auto image_of = [](Value container) { return container["image"].text(); };
  return !std::ranges::equal(before["spec"]["containers"].items(), after["spec"]["containers"].items(), {},
                             image_of, image_of);
}

void add_effects_on_pods(const Transition& change, std::vector<Effect>& effects) {
  const Resource& resource = change.resource;
  if (change.action == Action::replace && resource.is("batch", "Job"))
    effects.push_back({Kind::restart, "the Job is made anew, and runs again"});
  const std::optional<std::int64_t> count = count_pods(resource, change.before);
  if (!runs_pods(resource) || change.action == Action::create || count == 0) return;
  if (change.action == Action::remove) {
    effects.push_back({Kind::downtime, fmt::format("{} deleted with it", pods_are(count))});
  } else if (change.action == Action::replace) {
    effects.push_back({Kind::restart, fmt::format("{} replaced with it", pods_are(count))});
    effects.push_back({Kind::downtime, "all its Pods stop when it is deleted"});
  } else if (resource.kind != "DaemonSet" && count_pods(resource, change.after) == 0) {
    effects.push_back({Kind::downtime, fmt::format("it is scaled to zero, and {} deleted", pods_are(count))});
  } else if (rolls_out(resource)) {
    add_rollout(change, effects);
  } else if (resource.kind == "Pod" && changes_an_image(change.before, change.after)) {
    effects.push_back({Kind::restart, "a container of this Pod restarts with its new image"});
  }
}

}  // namespace

bool rolls_out(const Resource& resource) {
  return resource.group == "apps" && is_one_of(resource.kind, {"Deployment", "StatefulSet", "DaemonSet"});
}

std::vector<Effect> effects_of(const Transition& transition) {
  std::vector<Effect> effects;
  const auto add = [&](Kind kind, std::string why) {
    if (!why.empty()) effects.push_back({kind, std::move(why)});
  };
  add(Kind::data_loss, lost_data(transition));
  add_effects_on_pods(transition, effects);
  if (transition.after.exists()) {
    add(Kind::rights, gained_rights(transition));
    add(Kind::exposure, gained_exposure(transition));
  }
  std::ranges::sort(effects, {}, &Effect::kind);
  return effects;
}

}  // namespace kfast::review
