#include "base/text.h"
#include "validate/changes.h"
#include "validate/comparisons.h"
#include "validate/features.h"
#include "validate/metadata.h"
#include "validate/workload/common.h"
#include "validate/workload/kinds.h"
#include "value/edit.h"

namespace kfast::rules::workload {
namespace {

constexpr std::size_t kLongestLabel = 63;
constexpr std::string_view kNameLabels[] = {"job-name", "batch.kubernetes.io/job-name"};
constexpr std::string_view kUidLabels[] = {"controller-uid", "batch.kubernetes.io/controller-uid"};

// Beside the server's own part, a selector may only test the labels that the server adds.
bool selects_generated_labels(Value selector, std::string_view name) {
  Arena arena;
  MapBuilder labels;
  for (const std::string_view key : kNameLabels) labels.add(key, name);
  for (const std::string_view key : kUidLabels) labels.add(key, "not known yet");
  return selects(selector, labels.build(arena));
}

// The server labels a new Job's pods with its name and its uid, and selects them by these.
void check_generated_labels(const Field& spec, const Field& name) {
  const Field labels = spec["template"]["metadata"]["labels"];
  if (name.text().size() > kLongestLabel)
    name.reject("becomes a label, and so may have at most 63 characters");
  for (const auto [key, label] : labels.entries()) {
    if (is_one_of(key, {kUidLabels[0], kUidLabels[1]})) {
      label.report(Severity::error, Rule::forbidden_field, "is set by the server",
                   "remove it, or set spec.manualSelector");
    } else if (is_one_of(key, {kNameLabels[0], kNameLabels[1]}) && label.text() != name.text()) {
      label.reject("must be the Job's name");
    }
  }
  const Field selector = spec["selector"];
  if (selector.is_set() && !selects_generated_labels(selector.value(), name.text_or("not known yet"))) {
    selector.report(Severity::error, Rule::forbidden_field, "is set by the server",
                    "remove it, or set spec.manualSelector");
  }
}

// Jobs from before the labels with a prefix may go on without them.
void check_generated_labels_stay(const Subject& job) {
  const Versions labels = versions_of(job)["spec"]["template"]["metadata"]["labels"];
  const Value metadata = job.old["metadata"];
  const bool had_prefixes = labels.before[kNameLabels[1]].exists() && labels.before[kUidLabels[1]].exists();
  for (std::size_t i = 0; i < (had_prefixes ? 2 : 1); ++i) {
    for (const auto& [key, source] : {std::pair(kNameLabels[i], "name"), std::pair(kUidLabels[i], "uid")}) {
      if (labels.now[key].text() != metadata[source].text())
        labels.now[key].reject("{} must stay the Job's {}", key, source);
    }
  }
}

// The pods of an Indexed Job are called NAME-INDEX.
void check_host_names(const Field& name, std::int64_t completions) {
  if (completions <= 0) return;
  std::size_t size = name.text().size() + 2;
  for (std::int64_t last = completions - 1; last >= 10; last /= 10) ++size;
  if (size > kLongestLabel || contains(name.text(), ".")) {
    name.reject("must make host names with each index: no dots, and at most 63 characters in all");
  }
}

void check_completions_update(const Field& spec, Value old) {
  const auto count_in = [](Value job) {
    return job["completions"].integer(job["parallelism"].is_set() ? -1 : 1);
  };
  const Field completions = spec["completions"];
  if (count_in(spec.value()) == count_in(old)) return;
  if (spec["completionMode"].text() != "Indexed") return reject_change(completions);
  if (count_in(spec.value()) != spec["parallelism"].integer(1)) {
    completions.reject("can only change together with parallelism, to the same number");
  }
}

bool has_true_condition(Value status, std::string_view type) {
  return std::ranges::any_of(status["conditions"].items(), [&](Value condition) {
    return condition["type"].text() == type && condition["status"].text() == "True";
  });
}

void check_only_resources_change(const Versions& containers, const Changes& changes) {
  if (containers.now.size() != containers.before.size()) return reject_change(containers.now);
  for (std::size_t i = 0; i < containers.now.size(); ++i)
    changes.check_members(containers.at(i), {"resources"});
}

// A suspended Job may be steered to other nodes, and given other resources, while it has no pods.
void check_template_update(const Subject& job, const Changes& changes) {
  const Value status = job.old["status"];
  const bool is_suspended = job.old["spec"]["suspend"].is_true();
  const bool never_ran = is_suspended && !status["startTime"].is_set();
  const bool is_idle = (never_ran || (is_suspended && has_true_condition(status, "Suspended"))) &&
                       status["active"].integer() == 0;
  const bool may_move = has(job, "MutableSchedulingDirectivesForSuspendedJobs") ? is_idle : never_ran;
  const bool may_resize = is_idle && has(job, "MutablePodResourcesForSuspendedJobs");

  const Versions pod_template = versions_of(job)["spec"]["template"];
  const Versions spec = pod_template["spec"];
  const auto if_moving = [&](std::string_view key) { return may_move ? key : ""; };
  const auto if_resizing = [&](std::string_view key) { return may_resize ? key : ""; };
  if (!may_resize)
    changes.check_members(pod_template["metadata"], {if_moving("labels"), if_moving("annotations")});
  changes.check_members(
      spec, {if_moving("nodeSelector"), if_moving("affinity"), if_moving("tolerations"),
             if_moving("schedulingGates"), if_resizing("containers"), if_resizing("initContainers")});
  if (may_move) changes.check_members(spec["affinity"], {"nodeAffinity"});
  if (!may_resize) return;
  check_only_resources_change(spec["containers"], changes);
  check_only_resources_change(spec["initContainers"], changes);
}

}  // namespace

void check_job(const Subject& job) {
  const Field spec = job.object["spec"];
  const Field name = job.object["metadata"]["name"];
  check_job_spec(spec, job, true);
  check_label_selector(spec["selector"]);
  if (spec["completionMode"].text() == "Indexed") check_host_names(name, spec["completions"].integer(1));
  if (!spec["manualSelector"].is_true() && !job.old.exists()) return check_generated_labels(spec, name);
  if (!spec["manualSelector"].is_true()) check_generated_labels_stay(job);
  const Field labels = spec["template"]["metadata"]["labels"];
  if (require(spec["selector"]) && !selects(spec["selector"].value(), labels.value())) {
    labels.reject("must match spec.selector");
  }
}

void check_job_update(const Subject& job) {
  const Field spec = job.object["spec"];
  const Value old = job.old["spec"];
  const Changes changes(job);
  check_selector_unchanged(job);
  check_template_update(job, changes);
  check_completions_update(spec, old);
  check_unchanged(spec["completionMode"], old["completionMode"], "NonIndexed");
  if (spec["backoffLimitPerIndex"].integer(-1) != old["backoffLimitPerIndex"].integer(-1)) {
    reject_change(spec["backoffLimitPerIndex"]);
  }
  for (const std::string_view key : {"podFailurePolicy", "successPolicy", "managedBy"}) {
    changes.check_member(versions_of(job)["spec"], key);
  }
}

}  // namespace kfast::rules::workload
