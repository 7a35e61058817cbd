#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace kfast {

/// What sort of thing a finding says. Users store the ids, so a released one never changes its meaning.
enum class Rule : std::uint8_t {
  // Reading the input.
  syntax,
  not_an_object,
  duplicate_key,
  incomplete_input,
  duplicate_object,
  kustomization,
  encrypted_object,
  // What the server refuses.
  unknown_kind,
  removed_api,
  rejected_kind,
  unknown_field,
  wrong_type,
  required_field,
  forbidden_field,
  unsupported_value,
  invalid_value,
  duplicate_item,
  immutable_field,
  cel_rule,
  invalid_expression,
  cel_cost,
  feature_gate,
  // What the server warns of.
  deprecated_api,
  deprecated_field,
  deprecated_annotation,
  deprecated_label,
  duplicate_env,
  duplicate_port,
  duplicate_entry,
  fractional_bytes,
  ignored_field,
  overlapping_paths,
  nonstandard_address,
  nonstandard_name,
  doubtful_value,
  // Admission, and Pods that will not start.
  pod_security,
  admission_policy,
  limit_range,
  resource_quota,
  missing_reference,
  name_too_long,
  // What kfast could not judge.
  not_checked,
  // Runs against a cluster.
  server_refusal,
  server_warning,
  wrong_namespace,
  being_deleted,
  leftover_field,
  large_object,
  replacement,
  delete_guard,
  prune,
  readiness,
  unfinished,
  forbidden_effect,
  other_set,
  missing_right,
  invalid_order,
  lock,
  hook,
  autoscaler,
  rollback,
  // node-check.
  kubelet_config,
  node_swap,
  node_cgroups,
  node_eviction,
  node_sysctl,
  node_host,
};

struct RuleEntry {
  Rule rule;
  std::string_view id;
  std::string_view summary;
};

std::span<const RuleEntry> all_rules();

/// For Finding::rule.
std::string id_of(Rule rule);

std::optional<Rule> rule_with_id(std::string_view id);

}  // namespace kfast
