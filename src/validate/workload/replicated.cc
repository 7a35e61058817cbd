// Controllers whose pods are all alike.
#include "base/text.h"
#include "validate/changes.h"
#include "validate/comparisons.h"
#include "validate/pod/pod.h"
#include "validate/workload/common.h"
#include "validate/workload/kinds.h"

namespace kfast::rules::workload {
namespace {

void check_lasting_template(const Field& spec, const Subject& owner) {
  pod::check_template(spec["template"], owner);
  check_runs_forever(spec["template"]["spec"]);
}

void check_deployment_strategy(const Field& strategy) {
  const Field rolling = strategy["rollingUpdate"];
  check_one_of(strategy["type"], {"RollingUpdate", "Recreate"});
  if (strategy["type"].text() == "Recreate") {
    forbid(rolling, "when type is Recreate");
    return;
  }
  const std::optional<std::int64_t> surge = check_pod_count(rolling["maxSurge"], true);
  if (check_pod_count(rolling["maxUnavailable"]) == 0 && surge == 0) {
    rolling["maxUnavailable"].reject("cannot be 0 when maxSurge is 0");
  }
}

void check_daemon_strategy(const Field& strategy) {
  check_one_of(strategy["type"], {"RollingUpdate", "OnDelete"});
  if (strategy["type"].text() == "OnDelete") return;
  const Field surge = strategy["rollingUpdate"]["maxSurge"];
  const Field unavailable = strategy["rollingUpdate"]["maxUnavailable"];
  const std::optional<std::int64_t> extra = surge.is_set() ? check_pod_count(surge) : 0;
  const std::optional<std::int64_t> missing = unavailable.is_set() ? check_pod_count(unavailable) : 1;
  if (extra == 0 && missing == 0) unavailable.reject("cannot be 0 when maxSurge is 0");
  if (extra > 0 && missing > 0) surge.reject("needs maxUnavailable: 0 (the default is 1)");
}

}  // namespace

void check_deployment(const Subject& deployment) {
  const Field spec = deployment.object["spec"];
  check_not_negative(spec, {"replicas", "minReadySeconds", "revisionHistoryLimit"});
  check_template_selector(spec);
  check_lasting_template(spec, deployment);
  if (spec["strategy"].is_set()) check_deployment_strategy(spec["strategy"]);
  const std::int64_t deadline = spec["progressDeadlineSeconds"].integer(600);
  if (deadline <= spec["minReadySeconds"].integer()) {
    spec["progressDeadlineSeconds"].reject("{} must be more than minReadySeconds", deadline);
  }
}

void check_replica_set(const Subject& set) {
  const Field spec = set.object["spec"];
  check_not_negative(spec, {"replicas", "minReadySeconds"});
  check_template_selector(spec);
  check_lasting_template(spec, set);
}

void check_replication_controller(const Subject& controller) {
  const Field spec = controller.object["spec"];
  check_not_negative(spec, {"replicas", "minReadySeconds"});
  if (!require(spec["template"])) return;
  check_lasting_template(spec, controller);
  const Value labels = spec["template"]["metadata"]["labels"].value();
  if (spec["selector"].is_empty() && labels.size() == 0) {
    spec["selector"].reject(Rule::required_field, "is required when the template has no labels");
  }
  for (const auto [key, wanted] : spec["selector"].entries()) {
    if (!labels[key].exists() || labels[key].text() != wanted.text()) {
      wanted.reject("must be among the template's labels");
    }
  }
}

void check_daemon_set(const Subject& set) {
  const Field spec = set.object["spec"];
  check_not_negative(spec, {"minReadySeconds", "revisionHistoryLimit"});
  check_template_selector(spec);
  check_lasting_template(spec, set);
  check_daemon_strategy(spec["updateStrategy"]);
  check_text_if_set(set.object["metadata"]["annotations"]["deprecated.daemonset.template.generation"],
                    {[](std::string_view text) { return parse_integer(text).has_value(); }, "an integer"});
}

void check_selector_unchanged(const Subject& controller) {
  const Versions spec = versions_of(controller)["spec"];
  if (Changes(controller).has_changed(spec, "selector")) reject_change(spec.now["selector"]);
}

}  // namespace kfast::rules::workload
