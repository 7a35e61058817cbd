#include "ready/diagnosis.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "ready/events.h"
#include "ready/status.h"

namespace kfast::ready {
namespace {

std::string refusal_of(const Workload& workload) {
  const Value owner = pod_owner(workload);
  if (is_one_of(workload.kind, {"Deployment", "ReplicaSet", "ReplicationController"})) {
    // A Deployment repeats the condition of any of its ReplicaSets, so that of the new one is surer.
    const Value status = (owner.exists() ? owner : workload.live)["status"];
    if (const Value failure = find_condition(status, "ReplicaFailure"); is_true(failure))
      return explained("", failure);
    const Value progress = find_condition(workload.live["status"], "Progressing");
    return progress["reason"].text() == "ReplicaSetCreateError" ? explained("", progress) : "";
  }
  const std::vector<Value> events = events_about(owner, workload.events);
  const Value failure = first_event(events, {"FailedCreate"});
  const bool has_healed = event_time(first_event(events, {"SuccessfulCreate"})) > event_time(failure);
  return failure.exists() && !has_healed ? event_text(failure) : "";
}

// A Job's controller counts the crashes against its limit, and fails the Job itself.
bool is_hopeless(const PodCause& cause, std::string_view kind) {
  return cause.type >= (kind == "Job" ? PodCause::Type::cannot_start : PodCause::Type::crash_loop);
}

void add_to_group(std::vector<PodGroup>& groups, Value pod, PodCause cause, bool is_old) {
  auto group = std::ranges::find_if(groups, [&](const PodGroup& one) { return one.cause.key == cause.key; });
  if (group == groups.end()) group = groups.insert(group, {.is_outdated = is_old});
  if (group->count++ == 0 || cause.type > group->cause.type) {
    group->cause = std::move(cause);
    group->pod = pod["metadata"]["name"].text();
  }
}

void add_blocking_pods(const Workload& workload, std::vector<PodGroup>& groups) {
  for (const Value pod : workload.pods) {
    if (!is_controlled_by(pod, workload.live) || pod["metadata"]["deletionTimestamp"].is_set()) continue;
    if (auto cause = cause_of(pod, workload.events)) add_to_group(groups, pod, std::move(*cause), true);
  }
}

}  // namespace

Diagnosis diagnose(const Workload& workload) {
  Diagnosis diagnosis{.refusal = refusal_of(workload)};
  std::size_t active = 0;
  std::size_t hopeless = 0;
  for (const Value pod : current_pods(workload)) {
    // A Pod that has ended is replaced, and its successor decides.
    const bool is_active = !is_one_of(pod["status"]["phase"].text(), {"Failed", "Succeeded"});
    active += is_active ? 1 : 0;
    std::optional<PodCause> cause = cause_of(pod, workload.events);
    if (!cause) continue;
    hopeless += is_active && is_hopeless(*cause, workload.kind) ? 1 : 0;
    add_to_group(diagnosis.groups, pod, std::move(*cause), false);
  }
  diagnosis.is_doomed = active > 0 && hopeless == active;
  if (diagnosis.groups.empty() && workload.kind == "StatefulSet" && is_observed(workload.live))
    add_blocking_pods(workload, diagnosis.groups);
  std::ranges::stable_sort(diagnosis.groups, std::greater(),
                           [](const PodGroup& group) { return std::pair(group.cause.type, group.count); });
  return diagnosis;
}

std::string to_string(const PodGroup& group) {
  return fmt::format("Pod {}{}{}: {}", group.pod,
                     group.count > 1 ? fmt::format(" and {} more", group.count - 1) : "",
                     group.is_outdated ? ", of an earlier revision" : "", group.cause.text);
}

}  // namespace kfast::ready
