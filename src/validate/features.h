#pragma once

#include <cstdint>

#include "validate/gates.h"
#include "validate/rules.h"

namespace kfast::rules {

/// What differs between the servers that we know, each with the first minor version that has it under
/// the default feature gates. An older server drops a feature's fields unseen.
enum class Feature : std::uint8_t {
  affinity_label_keys = 31,
  checked_revision_data = 31,
  job_success_policy = 31,
  recursive_read_only_mounts = 31,
  job_managed_by = 32,
  relaxed_env_names = 32,
  shrinking_claims = 32,
  checked_node_selector_values = 33,
  checked_stateful_service_name = 33,
  container_resizing = 33,
  mutable_stateful_history_limit = 33,
  relaxed_dns_searches = 33,
  selinux_change_policy = 33,
  supplemental_groups_policy = 33,
  user_namespaces = 33,
  zero_sleep = 33,
  checked_autoscaler_api_versions = 34,
  checked_claim_templates = 34,
  checked_stateful_pods = 34,
  dropped_container_restart_policy = 34,
  merged_spread_label_keys = 34,
  no_devices_in_user_namespaces = 34,
  pod_level_resources = 34,
  resource_claims = 34,
  volume_attributes_classes = 34,
};

constexpr bool has(const Subject& subject, Feature feature) {
  return subject.minor >= static_cast<int>(feature);
}

/// A rule needs to know no more than this. If a gate that is off would lift its error, run_rules says so.
inline bool has(const Subject& subject, Gate gate) { return subject.release->on[gate.index()]; }

/// Whether a field is set, and the server keeps it. Warns if it is dropped since its gate is off.
inline bool is_kept(const Field& field, const Subject& subject, Gate gate) {
  if (!field.is_set()) return false;
  if (has(subject, gate)) return true;
  // Whoever writes such a field for a cluster may well have its gate on.
  if (!subject.release->in_doubt[gate.index()]) {
    field.report(
        Severity::warning, Rule::feature_gate,
        fmt::format("the server drops this unless the feature gate {} is on", kGates[gate.index()].name),
        "if it is, say so with --feature-gates");
  }
  return false;
}

/// For a field that leaves its parent invalid when it is dropped.
inline void warn_of_gate(const Field& field, std::string_view gate) {
  field.report(Severity::warning, Rule::feature_gate,
               fmt::format("works only if the feature gate {} is on", gate));
}

}  // namespace kfast::rules
