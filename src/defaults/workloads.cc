#include "defaults/type_defaults.h"

namespace kfast::defaults {
namespace {

constexpr int kStatefulSetMaxUnavailableSince = 37;
constexpr int kConditionStatusInCronJobsSince = 34;

void default_rolling_strategy(Draft& spec, std::string_view key, Value unavailable, Value surge) {
  spec.edit(key, [&](Draft& strategy) {
    strategy.fill("type", "RollingUpdate");
    const bool rolls = strategy["type"].text() == "RollingUpdate";
    if (!rolls && !strategy["rollingUpdate"].exists()) return;
    strategy.edit("rollingUpdate", [&](Draft& rolling) {
      rolling.fill("maxUnavailable", rolls ? unavailable : Value::of_integer(0));
      rolling.fill("maxSurge", rolls ? surge : Value::of_integer(0));
    });
  });
}

// With the type written out, `rollingUpdate` is not made.
void default_stateful_strategy(Draft& strategy) {
  if (!strategy["type"].exists()) {
    strategy.fill("type", "RollingUpdate");
    strategy.fill("rollingUpdate", Value::empty_map());
  }
  if (strategy["type"].text() != "RollingUpdate" || !strategy["rollingUpdate"].exists()) return;
  strategy.edit("rollingUpdate", [](Draft& rolling) {
    rolling.fill_integer("partition", 0);
    if (rolling.minor() >= kStatefulSetMaxUnavailableSince) rolling.fill_integer("maxUnavailable", 1);
  });
}

void fill_labels_from_template(Draft& workload) {
  const Value labels = workload["spec"]["template"]["metadata"]["labels"];
  workload.edit("metadata", [&](Draft& metadata) { metadata.fill("labels", labels); });
}

void default_job_spec(Draft& spec) {
  if (!spec["parallelism"].exists()) spec.fill_integer("completions", 1);
  spec.fill_integer("parallelism", 1);
  spec.fill_integer("backoffLimit", spec["backoffLimitPerIndex"].exists() ? INT32_MAX : 6);
  spec.fill("completionMode", "NonIndexed");
  spec.fill_bool("suspend", false);
  spec.fill_bool("manualSelector", false);
  spec.fill("podReplacementPolicy", spec["podFailurePolicy"].exists() ? "Failed" : "TerminatingOrFailed");
}

Value scaling_policy(const Draft& draft, std::string_view type, int value) {
  return draft.map_of({{"type", Value::of_string(type)},
                       {"value", Value::of_integer(value)},
                       {"periodSeconds", Value::of_integer(15)}});
}

}  // namespace

void default_deployment_spec(Draft& spec) {
  spec.fill_integer("replicas", 1);
  spec.fill_integer("revisionHistoryLimit", 10);
  spec.fill_integer("progressDeadlineSeconds", 600);
  default_rolling_strategy(spec, "strategy", Value::of_string("25%"), Value::of_string("25%"));
}

void default_daemon_set_spec(Draft& spec) {
  spec.fill_integer("revisionHistoryLimit", 10);
  default_rolling_strategy(spec, "updateStrategy", Value::of_integer(1), Value::of_integer(0));
}

void default_stateful_set_spec(Draft& spec) {
  spec.fill_integer("replicas", 1);
  spec.fill_integer("revisionHistoryLimit", 10);
  spec.fill("podManagementPolicy", "OrderedReady");
  spec.edit("updateStrategy", default_stateful_strategy);
  spec.edit("persistentVolumeClaimRetentionPolicy", [](Draft& policy) {
    policy.fill("whenDeleted", "Retain");
    policy.fill("whenScaled", "Retain");
  });
  spec.edit_items("volumeClaimTemplates", [](Draft& claim) {
    if (claim["apiVersion"].text() != "v1") claim.set("apiVersion", "v1");
    if (claim["kind"].text() != "PersistentVolumeClaim") claim.set("kind", "PersistentVolumeClaim");
  });
}

void default_replication_controller(Draft& controller) {
  fill_labels_from_template(controller);
  controller.edit("spec", [](Draft& spec) {
    spec.fill_integer("replicas", 1);
    spec.fill("selector", spec["template"]["metadata"]["labels"]);
  });
}

// A CronJob's template gets none of these.
void default_job(Draft& job) {
  fill_labels_from_template(job);
  job.edit("spec", default_job_spec);
}

void default_pod_condition_pattern(Draft& pattern) {
  if (pattern.minor() < kConditionStatusInCronJobsSince && pattern.context().resource.kind != "Job") return;
  if (pattern["status"].text().empty()) pattern.set("status", "True");
}

void default_cron_job_spec(Draft& spec) {
  spec.fill("concurrencyPolicy", "Allow");
  spec.fill_bool("suspend", false);
  spec.fill_integer("successfulJobsHistoryLimit", 3);
  spec.fill_integer("failedJobsHistoryLimit", 1);
}

void default_autoscaler(Draft& autoscaler) {
  constexpr int kCpuPercent = 80;
  const bool has_annotated_metrics =
      autoscaler["metadata"]["annotations"]["autoscaling.alpha.kubernetes.io/metrics"].exists();
  autoscaler.edit("spec", [&](Draft& spec) {
    spec.fill_integer("minReplicas", 1);
    if (spec.context().resource.version == "v1") {
      if (!has_annotated_metrics) spec.fill_integer("targetCPUUtilizationPercentage", kCpuPercent);
    } else if (!spec["metrics"].exists()) {
      const Value target = spec.map_of({{"type", Value::of_string("Utilization")},
                                        {"averageUtilization", Value::of_integer(kCpuPercent)}});
      const Value cpu = spec.map_of({{"name", Value::of_string("cpu")}, {"target", target}});
      spec.fill("metrics",
                spec.list_of({spec.map_of({{"type", Value::of_string("Resource")}, {"resource", cpu}})}));
    }
  });
}

void default_autoscaler_behavior(Draft& behavior) {
  behavior.edit("scaleUp", [](Draft& rules) {
    rules.fill_integer("stabilizationWindowSeconds", 0);
    rules.fill("selectPolicy", "Max");
    rules.fill("policies",
               rules.list_of({scaling_policy(rules, "Pods", 4), scaling_policy(rules, "Percent", 100)}));
  });
  behavior.edit("scaleDown", [](Draft& rules) {
    rules.fill("selectPolicy", "Max");
    rules.fill("policies", rules.list_of({scaling_policy(rules, "Percent", 100)}));
  });
}

}  // namespace kfast::defaults
