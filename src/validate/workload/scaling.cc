// HorizontalPodAutoscalers and PodDisruptionBudgets.
#include "base/text.h"
#include "validate/features.h"
#include "validate/members.h"
#include "validate/metadata.h"
#include "validate/resource_names.h"
#include "validate/workload/common.h"
#include "validate/workload/kinds.h"

namespace kfast::rules::workload {
namespace {

void check_object_reference(const Field& reference, const Subject& autoscaler) {
  require_text(reference["kind"], kPathSegment);
  require_text(reference["name"], kPathSegment);
  const Field version = reference["apiVersion"];
  if (has(autoscaler, Feature::checked_autoscaler_api_versions) &&
      std::ranges::count(version.text(), '/') > 1) {
    version.reject("must be GROUP/VERSION or VERSION");
  }
}

void check_scale_target(const Field& target, const Subject& autoscaler) {
  check_object_reference(target, autoscaler);
  if (!has(autoscaler, Feature::checked_autoscaler_api_versions)) return;
  const Field version = target["apiVersion"];
  const bool has_group = contains(version.text(), "/") && !version.text().starts_with('/');
  if (!has_group && target["kind"].text() != "ReplicationController") {
    version.reject("must name the target's API group, as in apps/v1");
  }
}

void check_metric_target(const Field& target) {
  if (require(target["type"])) check_one_of(target["type"], {"Utilization", "Value", "AverageValue"});
  check_at_least(target["averageUtilization"], 1);
  for (const Field& amount : {target["value"], target["averageValue"]}) {
    if (amount.is_set() && millis_of(amount) <= 0) amount.reject("must be more than zero");
  }
}

void check_resource_metric(const Field& source, const Subject& /*autoscaler*/) {
  require(source["name"]);
  check_one_member(source["target"], {"averageUtilization", "averageValue"});
}

void check_container_metric(const Field& source, const Subject& autoscaler) {
  check_resource_metric(source, autoscaler);
  if (!source["name"].is_empty()) check_container_resource_name(source["name"], source["name"].text());
  require_text(source["container"], kDnsLabel);
}

void check_pods_metric(const Field& source, const Subject& /*autoscaler*/) {
  require_text(source["metric"]["name"], kPathSegment);
  require(source["target"]["averageValue"]);
}

void check_object_metric(const Field& source, const Subject& autoscaler) {
  const Field target = source["target"];
  require_text(source["metric"]["name"], kPathSegment);
  check_object_reference(source["describedObject"], autoscaler);
  if (!target["value"].is_set() && !target["averageValue"].is_set())
    target.reject(Rule::required_field, "needs value or averageValue");
}

void check_external_metric(const Field& source, const Subject& /*autoscaler*/) {
  require_text(source["metric"]["name"], kPathSegment);
  check_one_member(source["target"], {"value", "averageValue"});
}

struct MetricType {
  std::string_view type;
  std::string_view key;
  void (*check)(const Field&, const Subject&);
};

constexpr MetricType kMetricTypes[] = {
    {"Resource", "resource", check_resource_metric},
    {"ContainerResource", "containerResource", check_container_metric},
    {"Pods", "pods", check_pods_metric},
    {"Object", "object", check_object_metric},
    {"External", "external", check_external_metric},
};

void check_metric(const Field& metric, const Subject& autoscaler) {
  const Field type = metric["type"];
  if (!require(type) || !check_one_of(type, {"Resource", "ContainerResource", "Pods", "Object", "External"}))
    return;
  for (const MetricType& known : kMetricTypes) {
    const Field source = metric[known.key];
    if (known.type != type.text()) {
      if (source.is_set())
        source.reject(Rule::forbidden_field, "is not allowed when type is {}", type.text());
    } else if (require(source)) {
      known.check(source, autoscaler);
      check_metric_target(source["target"]);
    }
  }
}

void check_scaling_rules(const Field& rules, const Subject& autoscaler) {
  const Field tolerance = rules["tolerance"];
  if (is_kept(tolerance, autoscaler, "HPAConfigurableTolerance") &&
      quantity_or_zero(tolerance.value()).sign() < 0)
    tolerance.reject("may not be negative");
  check_range(rules["stabilizationWindowSeconds"], 0, 3600);
  check_one_of_if_set(rules["selectPolicy"], {"Max", "Min", "Disabled"});
  if (rules["policies"].is_set()) require(rules["policies"]);
  for (const Field policy : rules["policies"].items()) {
    if (require(policy["type"])) check_one_of(policy["type"], {"Pods", "Percent"});
    if (require(policy["value"])) check_at_least(policy["value"], 1);
    if (require(policy["periodSeconds"])) check_range(policy["periodSeconds"], 1, 1800);
  }
}

// With no pods left, only a metric from outside them can bring them back.
void check_least_replicas(const Subject& autoscaler) {
  const Field spec = autoscaler.object["spec"];
  if (!check_at_least(spec["minReplicas"], has(autoscaler, "HPAScaleToZero") ? 0 : 1)) return;
  if (spec["minReplicas"].integer(1) != 0) return;
  const auto is_outside = [](Value metric) {
    return is_one_of(metric["type"].text(), {"Object", "External"});
  };
  // Version 1 carries such metrics in an annotation.
  const bool may_have_more =
      autoscaler.api_version.ends_with("/v1") &&
      autoscaler.object["metadata"]["annotations"]["autoscaling.alpha.kubernetes.io/metrics"].is_set();
  if (!may_have_more && std::ranges::none_of(spec["metrics"].value().items(), is_outside))
    spec["minReplicas"].reject("can be 0 only with a metric of the type Object or External");
}

}  // namespace

// For v1 and v2 alike; the schemas say which has what.
void check_autoscaler(const Subject& autoscaler) {
  const Field spec = autoscaler.object["spec"];
  const Field most = spec["maxReplicas"];
  check_scale_target(spec["scaleTargetRef"], autoscaler);
  check_least_replicas(autoscaler);
  if (require(most) && check_at_least(most, 1) && most.integer() < spec["minReplicas"].integer()) {
    most.reject("is less than minReplicas");
  }
  check_at_least(spec["targetCPUUtilizationPercentage"], 1);
  for (const Field metric : spec["metrics"].items()) check_metric(metric, autoscaler);
  for (const auto [direction, rules] : spec["behavior"].entries()) check_scaling_rules(rules, autoscaler);
}

void check_disruption_budget(const Subject& budget) {
  const Field spec = budget.object["spec"];
  if (spec["minAvailable"].is_set()) forbid(spec["maxUnavailable"], "together with minAvailable");
  check_pod_count(spec["minAvailable"]);
  check_pod_count(spec["maxUnavailable"]);
  check_label_selector(spec["selector"]);
  check_one_of_if_set(spec["unhealthyPodEvictionPolicy"], {"IfHealthyBudget", "AlwaysAllow"});
}

}  // namespace kfast::rules::workload
