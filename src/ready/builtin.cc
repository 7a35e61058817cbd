#include "ready/builtin.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "ready/status.h"

namespace kfast::ready {
namespace {

struct Count {
  std::string_view field;
  std::int64_t wanted;
  std::string_view adjective;
};

std::int64_t replicas_of(Value live) { return live["spec"]["replicas"].integer(1); }

Verdict counts_reached(Value live, std::initializer_list<Count> counts) {
  if (!is_observed(live)) return unobserved();
  for (const auto& [field, wanted, adjective] : counts) {
    const std::int64_t count = live["status"][field].integer();
    if (count < wanted) return waiting(fmt::format("{} of {} replicas are {}", count, wanted, adjective));
  }
  const std::int64_t surplus = live["status"]["replicas"].integer() - replicas_of(live);
  return surplus > 0 ? waiting(fmt::format("waiting for {} to end", counted(surplus, "old replica")))
                     : Verdict();
}

// Under OnDelete the controller updates no Pod, so there is no update to wait for.
Verdict rolled_out(Value live, Count updated, Count available) {
  if (live["spec"]["updateStrategy"]["type"].text() != "OnDelete")
    return counts_reached(live, {updated, available});
  Verdict verdict = counts_reached(live, {available});
  const std::int64_t old = available.wanted - live["status"][updated.field].integer();
  if (verdict.state == State::ready && old > 0)
    verdict.warning =
        fmt::format("its update strategy is OnDelete, which leaves {} running", counted(old, "old Pod"));
  return verdict;
}

Verdict judge_deployment(const Subject& subject, Value live) {
  if (live["spec"]["paused"].is_true()) {
    return subject.manifest["spec"]["paused"].is_true()
               ? ready_with_warning("its manifest has it paused, so it is not waited for")
               : failed("someone else has paused it, so it will not roll out");
  }
  // The controller notes a new generation first, and drops the old condition only once a Pod moves.
  const Value progress = find_condition(live["status"], "Progressing");
  if (is_observed(live) && progress["reason"].text() == "ProgressDeadlineExceeded" &&
      hash_of(progress) != subject.baseline.earlier_deadline)
    return failed(explained("its progress deadline has passed", progress));
  return counts_reached(live, {{"updatedReplicas", replicas_of(live), "updated"},
                               {"availableReplicas", replicas_of(live), "available"}});
}

Verdict judge_stateful_set(const Subject& /*subject*/, Value live) {
  const std::int64_t partition = live["spec"]["updateStrategy"]["rollingUpdate"]["partition"].integer();
  return rolled_out(live, {"updatedReplicas", replicas_of(live) - partition, "updated"},
                    {"availableReplicas", replicas_of(live), "available"});
}

Verdict judge_daemon_set(const Subject& /*subject*/, Value live) {
  const std::int64_t nodes = live["status"]["desiredNumberScheduled"].integer();
  return rolled_out(live, {"updatedNumberScheduled", nodes, "updated"},
                    {"numberAvailable", nodes, "available"});
}

Verdict judge_replica_set(const Subject& /*subject*/, Value live) {
  return counts_reached(live, {{"availableReplicas", replicas_of(live), "available"}});
}

Verdict judge_job(const Subject& subject, Value live) {
  const Value status = live["status"];
  for (const std::string_view type : {"Failed", "FailureTarget"}) {
    const Value failure = find_condition(status, type);
    if (is_true(failure)) return failed(explained("the Job has failed", failure));
  }
  if (is_true(find_condition(status, "Complete"))) return {};
  if (live["spec"]["suspend"].is_true()) {
    return subject.manifest["spec"]["suspend"].is_true()
               ? ready_with_warning("its manifest has it suspended, so it is not waited for")
               : failed("someone else has suspended it, so it will not run");
  }
  return waiting(fmt::format("{} of {} completions", status["succeeded"].integer(),
                             live["spec"]["completions"].integer(1)));
}

Verdict judge_pod(const Subject& subject, Value live) {
  const Value status = live["status"];
  const std::string_view phase = status["phase"].text();
  if (phase == "Failed") return failed(explained("the Pod has failed", status));
  if (phase == "Succeeded") return {};
  if (subject.must_end && phase == "Running") return waiting("it is still running");
  if (!is_true(find_condition(status, "Ready")))
    return waiting(phase == "Running" ? "it is running, but not ready" : "it has not started");
  return is_outdated(status, live) ? unobserved() : Verdict();
}

Verdict judge_claim(const Subject& subject, Value live) {
  const std::string_view phase = live["status"]["phase"].text();
  if (phase == "Lost") return failed("its volume is lost");
  // A claim that names its volume binds at once, whatever its class says.
  const bool awaits_pod = subject.binds_at_first_pod && live["spec"]["volumeName"].text().empty();
  return phase == "Bound" || awaits_pod ? Verdict() : waiting("it is not bound");
}

Verdict judge_service(const Subject& /*subject*/, Value live) {
  const bool is_served =
      live["spec"]["type"].text() != "LoadBalancer" || live["status"]["loadBalancer"]["ingress"].size() > 0;
  return is_served ? Verdict() : waiting("its load balancer has no address");
}

Verdict judge_crd(const Subject& /*subject*/, Value live) {
  const Value names = find_condition(live["status"], "NamesAccepted");
  if (is_false(names)) return failed(explained("its names were not accepted", names));
  return is_true(find_condition(live["status"], "Established")) ? Verdict()
                                                                : waiting("it is not established");
}

Verdict judge_api_service(const Subject& /*subject*/, Value live) {
  const Value available = find_condition(live["status"], "Available");
  return is_true(available) ? Verdict() : waiting(explained("it is not available", available));
}

struct KindRule {
  std::string_view group;
  std::string_view kind;
  Verdict (*judge)(const Subject&, Value);
};

constexpr auto kKindRules = std::to_array<KindRule>({
    {"apps", "Deployment", judge_deployment},
    {"apps", "StatefulSet", judge_stateful_set},
    {"apps", "DaemonSet", judge_daemon_set},
    {"apps", "ReplicaSet", judge_replica_set},
    {"", "ReplicationController", judge_replica_set},
    {"batch", "Job", judge_job},
    {"", "Pod", judge_pod},
    {"", "PersistentVolumeClaim", judge_claim},
    {"", "Service", judge_service},
    {"apiextensions.k8s.io", "CustomResourceDefinition", judge_crd},
    {"apiregistration.k8s.io", "APIService", judge_api_service},
});

const KindRule* kind_rule(const Resource& resource) {
  const auto* found = std::ranges::find_if(kKindRules, [&](const KindRule& rule) {
    return rule.kind == resource.kind && rule.group == resource.group;
  });
  return found == kKindRules.end() ? nullptr : found;
}

}  // namespace

bool has_builtin_rule(const Subject& subject) {
  if (subject.resource->kind == "Service") return subject.manifest["spec"]["type"].text() == "LoadBalancer";
  return kind_rule(*subject.resource) != nullptr;
}

Verdict judge_builtin(const Subject& subject, Value live) {
  const KindRule* rule = kind_rule(*subject.resource);
  return rule == nullptr ? Verdict() : rule->judge(subject, live);
}

}  // namespace kfast::ready
