#include "validate/workload/kinds.h"

#include "validate/gated_fields.h"
#include "validate/pod/pod.h"

namespace kfast::rules::workload {
namespace {

void check_pod_template(const Subject& holder) { pod::check_template(holder.object["template"], holder); }

}  // namespace

std::span<const KindRules> kinds() {
  static constexpr KindRules kKinds[] = {
      {"", "Pod", kDnsSubdomain, pod::check_pod, pod::check_pod_update, gates_in_use},
      {"", "PodTemplate", kDnsSubdomain, check_pod_template, nullptr, gates_in_use},
      {"", "ReplicationController", kDnsSubdomain, check_replication_controller, nullptr, gates_in_use},
      {"apps", "Deployment", kDnsSubdomain, check_deployment, check_selector_unchanged, gates_in_use},
      {"apps", "ReplicaSet", kDnsSubdomain, check_replica_set, check_selector_unchanged, gates_in_use},
      {"apps", "DaemonSet", kDnsSubdomain, check_daemon_set, check_selector_unchanged, gates_in_use},
      {"apps", "StatefulSet", kDnsLabel, check_stateful_set, check_stateful_set_update, gates_in_use},
      {"apps", "ControllerRevision", kDnsSubdomain, check_controller_revision,
       check_controller_revision_update},
      {"batch", "Job", kDnsSubdomain, check_job, check_job_update, gates_in_use},
      {"batch", "CronJob", kDnsSubdomain, check_cron_job, nullptr, gates_in_use},
      {"autoscaling", "HorizontalPodAutoscaler", kDnsSubdomain, check_autoscaler, nullptr, gates_in_use},
      {"policy", "PodDisruptionBudget", kPathSegment, check_disruption_budget},
  };
  return kKinds;
}

}  // namespace kfast::rules::workload
