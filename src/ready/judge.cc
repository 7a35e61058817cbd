#include "ready/judge.h"

#include "base/text.h"
#include "ready/builtin.h"
#include "ready/custom.h"
#include "ready/events.h"
#include "ready/rule.h"
#include "ready/status.h"

namespace kfast::ready {
namespace {

bool is_job(const Resource& resource) { return resource.group == "batch" && resource.kind == "Job"; }

bool is_replaced(const Baseline& baseline, Value live) {
  return baseline.uid != 0 && hash_of(live["metadata"]["uid"]) != baseline.uid;
}

// Not for Jobs, where a queue may add to the template, nor for kinds whose own operator may.
bool has_other_template(const Subject& subject, Value live) {
  const Baseline& baseline = subject.baseline;
  return is_one_of(subject.resource->group, {"apps", ""}) && baseline.pod_template != 0 &&
         generation_of(live) > baseline.generation &&
         hash_of(live["spec"]["template"]) != baseline.pod_template;
}

Verdict judge_status(const Subject& subject, Value live) {
  if (subject.rule != nullptr) return subject.rule->judge(live);
  return is_builtin_group(subject.resource->group) ? judge_builtin(subject, live)
                                                   : judge_custom(subject, live);
}

// A Job's result stands when the Job goes.
Verdict judge_ending(const Subject& subject, Value live, std::string reason) {
  if (is_job(*subject.resource)) {
    Verdict verdict = judge_status(subject, live);
    if (verdict.state != State::waiting && verdict.warning.empty()) return verdict;
    if (is_true(find_condition(live["status"], "SuccessCriteriaMet")) && subject.rule == nullptr) return {};
  }
  return failed(std::move(reason));
}

Verdict judge_vanished_job(const Subject& subject, std::span<const Value> events) {
  for (const Value event : events) {
    if (hash_of(regarding(event)["uid"]) != subject.baseline.uid) continue;
    const std::string_view reason = event["reason"].text();
    if (reason == "Completed") return {};
    if (is_one_of(reason, {"BackoffLimitExceeded", "DeadlineExceeded", "PodFailurePolicy", "FailedIndexes",
                           "MaxFailedIndexesExceeded"}))
      return failed("the Job has failed: " + event_text(event));
  }
  return failed(
      "it was deleted before its result could be read; if ttlSecondsAfterFinished did that, raise it");
}

}  // namespace

bool needs_wait(const Subject& subject) {
  if (subject.rule != nullptr) return true;
  if (is_builtin_group(subject.resource->group)) return has_builtin_rule(subject);
  const Schema* schema = subject.schema;
  return schema == nullptr || schema->preserves_unknown_fields || schema->properties.empty() ||
         schema->child("status") != nullptr;
}

Verdict judge(const Subject& subject, Value live) {
  if (!live.exists()) return judge_deleted(subject, live);
  if (is_replaced(subject.baseline, live)) return failed("someone else deleted it and made it again");
  if (live["metadata"]["deletionTimestamp"].is_set())
    return judge_ending(subject, live, "it is being deleted");
  if (generation_of(live) < subject.baseline.generation) return unobserved();
  if (has_other_template(subject, live))
    return failed("someone else changed its Pod template, so this run's Pods will not roll out");
  return judge_status(subject, live);
}

Verdict judge_deleted(const Subject& subject, Value last_state, std::span<const Value> events) {
  if (last_state.exists() && !is_replaced(subject.baseline, last_state))
    return judge_ending(subject, last_state, "it was deleted");
  return is_job(*subject.resource) ? judge_vanished_job(subject, events) : failed("it was deleted");
}

}  // namespace kfast::ready
