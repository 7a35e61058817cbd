#include "base/text.h"
#include "validate/comparisons.h"
#include "validate/pod/parts.h"

namespace kfast::rules::pod {
namespace {

void check_image(const Field& image, const Container& container) {
  if (container.pod.is_pod && trim(image.text()) != image.text())
    image.reject("starts or ends with white space");
}

void check_pull_policy(const Field& policy, const Container& /*container*/) {
  check_one_of(policy, {"Always", "IfNotPresent", "Never"});
}

void check_message_policy(const Field& policy, const Container& /*container*/) {
  check_one_of(policy, {"File", "FallbackToLogsOnError"});
}

constexpr MemberRule<Container> kContainerRules[] = {
    {"image", check_image},
    {"ports", check_ports},
    {"env", check_env},
    {"resources", check_resources},
    {"volumeMounts", check_mounts},
    {"imagePullPolicy", check_pull_policy},
    {"livenessProbe", check_liveness_probe},
    {"readinessProbe", check_readiness_probe},
    {"startupProbe", check_liveness_probe},
    {"securityContext", check_container_security},
    {"envFrom", check_env_from},
    {"lifecycle", check_lifecycle},
    {"terminationMessagePolicy", check_message_policy},
    {"restartPolicy", check_restart_policy},
    {"restartPolicyRules", check_restart_rules},
    {"volumeDevices", check_devices},
    {"resizePolicy", check_resize_policy},
};

void check_container_list(const Field& containers, const Pod& pod, bool is_init) {
  for (const Field container : containers.items()) {
    require_text(container["name"], kDnsLabel);
    require(container["image"]);
    check_members(container, kContainerRules, Container{container, pod, is_init});
  }
  check_unique(containers, "name");
  check_host_ports(containers, pod, !is_init);
}

void forbid_sidecar_fields(const Field& container, const Pod& pod) {
  constexpr std::string_view kCircumstance = "in an init container without restartPolicy: Always";
  for (const std::string_view key : {"livenessProbe", "readinessProbe", "startupProbe"}) {
    forbid(container[key], kCircumstance);
  }
  // Where a stopSignal is dropped, so is a lifecycle that has nothing else.
  const Field lifecycle = container["lifecycle"];
  if (!lifecycle["stopSignal"].is_set() || pod.has("ContainerStopSignals") ||
      lifecycle["postStart"].is_set() || lifecycle["preStop"].is_set()) {
    forbid(lifecycle, kCircumstance);
  }
}

}  // namespace

void check_containers(const Field& containers, const Pod& pod) {
  check_container_list(containers, pod, false);
}

void check_init_containers(const Field& containers, const Pod& pod) {
  check_container_list(containers, pod, true);
  const ItemIndex others(pod.spec["containers"].value());
  for (const Field container : containers.items()) {
    const Field name = container["name"];
    if (!name.is_empty() && others.has(name.text()))
      name.reject(Rule::duplicate_item, "is also the name of a regular container");
    if (container["restartPolicy"].text() != "Always") forbid_sidecar_fields(container, pod);
  }
}

}  // namespace kfast::rules::pod
