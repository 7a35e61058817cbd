#include "apply/readiness.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace kfast {
namespace {

Readiness pending(std::string reason) { return {Readiness::State::pending, std::move(reason)}; }
Readiness failed(std::string reason) { return {Readiness::State::failed, std::move(reason)}; }

// Absent too if it was written for an earlier generation.
Value condition(Value live, std::string_view type) {
  const std::int64_t generation = live["metadata"]["generation"].integer();
  for (const Value one : live["status"]["conditions"].items()) {
    if (one["type"].text() == type)
      return one["observedGeneration"].integer(generation) < generation ? Value() : one;
  }
  return {};
}

bool holds(Value condition) { return condition["status"].text() == "True"; }

std::string explained(std::string_view what, Value cause) {
  std::string text(what);
  for (const std::string_view part : {"reason", "message"}) {
    if (!cause[part].text().empty()) text.append(": ").append(cause[part].text());
  }
  return text;
}

bool is_unobserved(Value live) {
  return live["status"]["observedGeneration"].integer() < live["metadata"]["generation"].integer();
}
Readiness unobserved() { return pending("its controller has not seen this generation yet"); }

struct Count {
  std::string_view field;
  std::int64_t wanted;
  std::string_view adjective;
};

Readiness counts_reached(Value live, std::initializer_list<Count> counts) {
  if (is_unobserved(live)) return unobserved();
  for (const auto& [field, wanted, adjective] : counts) {
    const std::int64_t count = live["status"][field].integer();
    if (count < wanted) return pending(fmt::format("{} of {} replicas are {}", count, wanted, adjective));
  }
  const std::int64_t surplus = live["status"]["replicas"].integer() - live["spec"]["replicas"].integer(1);
  return surplus > 0 ? pending(fmt::format("waiting for {} to end", counted(surplus, "old replica")))
                     : Readiness();
}

Readiness deployment_readiness(Value live) {
  const Value progress = condition(live, "Progressing");
  if (!is_unobserved(live) && progress["reason"].text() == "ProgressDeadlineExceeded")
    return failed(explained("its progress deadline has passed", progress));
  const std::int64_t replicas = live["spec"]["replicas"].integer(1);
  return counts_reached(
      live, {{"updatedReplicas", replicas, "updated"}, {"availableReplicas", replicas, "available"}});
}

Readiness stateful_set_readiness(Value live) {
  const Value strategy = live["spec"]["updateStrategy"];
  const std::int64_t replicas = live["spec"]["replicas"].integer(1);
  const bool rolls = strategy["type"].text() != "OnDelete";
  const std::int64_t to_update = rolls ? replicas - strategy["rollingUpdate"]["partition"].integer() : 0;
  return counts_reached(live,
                        {{"updatedReplicas", to_update, "updated"}, {"readyReplicas", replicas, "ready"}});
}

Readiness daemon_set_readiness(Value live) {
  const std::int64_t nodes = live["status"]["desiredNumberScheduled"].integer();
  const bool rolls = live["spec"]["updateStrategy"]["type"].text() != "OnDelete";
  return counts_reached(live, {{"updatedNumberScheduled", rolls ? nodes : 0, "updated"},
                               {"numberAvailable", nodes, "available"}});
}

Readiness replica_set_readiness(Value live) {
  return counts_reached(live, {{"availableReplicas", live["spec"]["replicas"].integer(1), "available"}});
}

Readiness job_readiness(Value live) {
  for (const std::string_view type : {"Failed", "FailureTarget"}) {
    if (holds(condition(live, type))) return failed(explained("the Job has failed", condition(live, type)));
  }
  if (holds(condition(live, "Complete"))) return {};
  if (live["spec"]["suspend"].is_true()) return pending("it is suspended");
  return pending(fmt::format("{} of {} completions", live["status"]["succeeded"].integer(),
                             live["spec"]["completions"].integer(1)));
}

Readiness pod_readiness(Value live) {
  const Value status = live["status"];
  if (status["phase"].text() == "Failed") return failed(explained("the Pod has failed", status));
  if (status["phase"].text() == "Succeeded" || holds(condition(live, "Ready"))) return {};
  for (const std::string_view list : {"initContainerStatuses", "containerStatuses"}) {
    for (const Value container : status[list].items()) {
      const Value waiting = container["state"]["waiting"];
      if (waiting.exists())
        return pending(explained(fmt::format("container {} is waiting", container["name"].text()), waiting));
    }
  }
  const Value scheduled = condition(live, "PodScheduled");
  return pending(explained(fmt::format("it is {}", status["phase"].text()),
                           holds(scheduled) ? condition(live, "Ready") : scheduled));
}

Readiness claim_readiness(Value live) {
  const std::string_view phase = live["status"]["phase"].text();
  return phase == "Bound"  ? Readiness()
         : phase == "Lost" ? failed("its volume is lost")
                           : pending("it is not bound");
}

Readiness service_readiness(Value live) {
  const bool is_served =
      live["spec"]["type"].text() != "LoadBalancer" || live["status"]["loadBalancer"]["ingress"].size() > 0;
  return is_served ? Readiness() : pending("its load balancer has no address");
}

Readiness crd_readiness(Value live) {
  const Value names = condition(live, "NamesAccepted");
  if (names["status"].text() == "False") return failed(explained("its names were not accepted", names));
  return holds(condition(live, "Established")) ? Readiness() : pending("it is not established");
}

Readiness custom_readiness(Value live, const Schema* schema) {
  const Value status = live["status"];
  const Schema* promised = schema == nullptr ? nullptr : schema->child("status");
  const bool expects_status =
      promised != nullptr && (promised->properties.find("conditions") != nullptr ||
                              promised->properties.find("observedGeneration") != nullptr);
  if (status["observedGeneration"].is_integer() ? is_unobserved(live) : expects_status && status.size() == 0)
    return unobserved();
  if (holds(condition(live, "Stalled")))
    return failed(explained("it is stalled", condition(live, "Stalled")));
  const auto is_ready_condition = [](Value one) { return one["type"].text() == "Ready"; };
  if (std::ranges::none_of(status["conditions"].items(), is_ready_condition)) {
    return holds(condition(live, "Reconciling"))
               ? pending(explained("it is reconciling", condition(live, "Reconciling")))
               : Readiness();
  }
  const Value ready = condition(live, "Ready");
  return !ready.exists() ? unobserved()
         : holds(ready)  ? Readiness()
                         : pending(explained("its Ready condition is not true", ready));
}

struct ReadinessRule {
  std::string_view kind;
  Readiness (*judge)(Value);
};

constexpr auto kReadinessRules = std::to_array<ReadinessRule>({
    {"Deployment", deployment_readiness},
    {"StatefulSet", stateful_set_readiness},
    {"DaemonSet", daemon_set_readiness},
    {"ReplicaSet", replica_set_readiness},
    {"ReplicationController", replica_set_readiness},
    {"Job", job_readiness},
    {"Pod", pod_readiness},
    {"PersistentVolumeClaim", claim_readiness},
    {"Service", service_readiness},
    {"CustomResourceDefinition", crd_readiness},
});

}  // namespace

bool may_be_unready(const Resource& resource, Value manifest) {
  if (!is_builtin_group(resource.group)) return true;
  if (resource.kind == "Service") return manifest["spec"]["type"].text() == "LoadBalancer";
  return std::ranges::count(kReadinessRules, resource.kind, &ReadinessRule::kind) > 0;
}

Readiness readiness_of(const Resource& resource, Value live, const Schema* schema) {
  if (!live.exists()) return failed("it was deleted");
  if (live["metadata"]["deletionTimestamp"].is_set()) return failed("it is being deleted");
  if (!is_builtin_group(resource.group)) return custom_readiness(live, schema);
  const auto* rule = std::ranges::find(kReadinessRules, resource.kind, &ReadinessRule::kind);
  return rule == kReadinessRules.end() ? Readiness() : rule->judge(live);
}

}  // namespace kfast
