#include "validate/workload/kinds.h"

#include "validate/pod/pod.h"

namespace kfast::rules::workload {
namespace {

void check_pod_template(const Subject& holder) { pod::check_template(holder.object["template"], holder); }

}  // namespace

std::span<const KindRules> kinds() {
  static constexpr KindRules kKinds[] = {
      {"", "Pod", kDnsSubdomain, pod::check_pod, pod::check_pod_update},
      {"", "PodTemplate", kDnsSubdomain, check_pod_template},
      {"", "ReplicationController", kDnsSubdomain, check_replication_controller},
      {"apps", "Deployment", kDnsSubdomain, check_deployment, check_selector_unchanged},
      {"apps", "ReplicaSet", kDnsSubdomain, check_replica_set, check_selector_unchanged},
      {"apps", "DaemonSet", kDnsSubdomain, check_daemon_set, check_selector_unchanged},
      {"apps", "StatefulSet", kDnsLabel, check_stateful_set, check_stateful_set_update},
      {"apps", "ControllerRevision", kDnsSubdomain, check_controller_revision,
       check_controller_revision_update},
      {"batch", "Job", kDnsSubdomain, check_job, check_job_update},
      {"batch", "CronJob", kDnsSubdomain, check_cron_job},
      {"autoscaling", "HorizontalPodAutoscaler", kDnsSubdomain, check_autoscaler},
      {"policy", "PodDisruptionBudget", kPathSegment, check_disruption_budget},
  };
  return kKinds;
}

}  // namespace kfast::rules::workload
