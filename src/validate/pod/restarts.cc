// A container's own restartPolicy, and its rules by exit code.
#include "validate/pod/parts.h"

namespace kfast::rules::pod {
namespace {

void check_restart_rule(const Field& rule, const Pod& pod) {
  const Field action = rule["action"];
  const Field codes = rule["exitCodes"];
  if (pod.has("RestartAllContainersOnContainerExits")) {
    if (require(action)) check_one_of(action, {"Restart", "RestartAllContainers"});
  } else if (require(action)) {
    check_one_of(action, {"Restart"});
  }
  if (!require(codes)) return;
  if (require(codes["operator"])) check_one_of(codes["operator"], {"In", "NotIn"});
  check_most_items(codes["values"], 255);
}

}  // namespace

void check_restart_policy(const Field& policy, const Container& container) {
  if (container.is_init && policy.text() == "Always") return;
  if (container.pod.has(Feature::dropped_container_restart_policy)) {
    if (container.pod.keeps(policy, "ContainerRestartRules"))
      check_one_of_if_set(policy, {"Always", "OnFailure", "Never"});
  } else if (container.is_init) {
    check_one_of_if_set(policy, {"Always"});
  } else {
    policy.report(Severity::error, Rule::forbidden_field, "is only for init containers",
                  "set it in the pod's spec");
  }
}

void check_restart_rules(const Field& rules, const Container& container) {
  const Pod& pod = container.pod;
  if (rules.is_empty() || !pod.keeps(rules, "ContainerRestartRules")) return;
  const Field policy = container.field["restartPolicy"];
  if (!policy.is_set() && container.is_init && !pod.has(Feature::checked_init_restart_rules)) return;
  if (!policy.is_set()) policy.reject(Rule::required_field, "is required with restartPolicyRules");
  if (container.is_init && policy.text() == "Always" && !pod.has("RestartAllContainersOnContainerExits")) {
    forbid(rules, "in an init container with restartPolicy: Always");
    return;
  }
  check_most_items(rules, 20);
  for (const Field rule : rules.items()) check_restart_rule(rule, pod);
}

}  // namespace kfast::rules::pod
