#pragma once

#include <cstdint>

#include "validate/gates.h"
#include "validate/rules.h"

namespace kfast::rules {

/// What differs between the servers that we know with no gate for it, each with the first minor version
/// that has it.
enum class Feature : std::uint8_t {
  checked_revision_data = 31,
  checked_node_selector_values = 33,
  checked_stateful_service_name = 33,
  image_sub_paths = 33,
  mutable_stateful_history_limit = 33,
  checked_autoscaler_api_versions = 34,
  checked_claim_templates = 34,
  checked_stateful_pods = 34,
  dropped_container_restart_policy = 34,
  no_devices_in_user_namespaces = 34,
  checked_init_restart_rules = 35,
  no_resize_restart_of_init_containers = 36,
  checked_template_image_references = 37,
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
  if (subject.release->switchable[gate.index()] && !subject.release->in_doubt[gate.index()]) {
    field.report(
        Severity::warning, Rule::feature_gate,
        fmt::format("the server drops this unless the feature gate {} is on", kGates[gate.index()].name),
        "if it is, say so with --feature-gates");
  }
  return false;
}

}  // namespace kfast::rules
