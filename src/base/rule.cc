#include "base/rule.h"

#include <algorithm>

namespace kfast {
namespace {

constexpr RuleEntry kRuleEntries[] = {
    {Rule::syntax, "syntax", "The text is not YAML or JSON, or a file cannot be read"},
    {Rule::not_an_object, "not-an-object", "A document is not a Kubernetes object"},
    {Rule::duplicate_key, "duplicate-key", "A key stands twice in one map"},
    {Rule::incomplete_input, "incomplete-input", "The input may hold more objects than were read"},
    {Rule::duplicate_object, "duplicate-object", "An object is defined more than once"},
    {Rule::kustomization, "kustomization", "A kustomization cannot be built"},
    {Rule::encrypted_object, "encrypted-object", "An object is still encrypted with SOPS"},
    {Rule::unknown_kind, "unknown-kind", "The server has no such kind"},
    {Rule::removed_api, "removed-api", "The kind is not served in this apiVersion"},
    {Rule::rejected_kind, "rejected-kind", "The kind is prohibited by --reject"},
    {Rule::unknown_field, "unknown-field", "The schema has no such field"},
    {Rule::wrong_type, "wrong-type", "A value has the wrong type or format"},
    {Rule::required_field, "required-field", "A required field is missing"},
    {Rule::forbidden_field, "forbidden-field", "A field is not allowed here"},
    {Rule::unsupported_value, "unsupported-value", "A value is not one of the choices"},
    {Rule::invalid_value, "invalid-value", "A value breaks one of the server's rules"},
    {Rule::duplicate_item, "duplicate-item", "A list has the same item twice"},
    {Rule::immutable_field, "immutable-field", "An update changes what may not change"},
    {Rule::cel_rule, "cel-rule", "A custom resource breaks a CEL rule of its CRD"},
    {Rule::invalid_expression, "invalid-expression",
     "A CEL expression does not compile, or gives the wrong type"},
    {Rule::cel_cost, "cel-cost", "The estimated cost of a CEL expression is over the server's limit"},
    {Rule::feature_gate, "feature-gate", "This works only if a feature gate is set"},
    {Rule::deprecated_api, "deprecated-api", "The kind or its apiVersion is deprecated"},
    {Rule::deprecated_field, "deprecated-field", "A field or its value is deprecated"},
    {Rule::deprecated_annotation, "deprecated-annotation", "An annotation is deprecated"},
    {Rule::deprecated_label, "deprecated-label", "A label is deprecated"},
    {Rule::duplicate_env, "duplicate-env", "An environment variable hides an earlier one"},
    {Rule::duplicate_port, "duplicate-port", "A port or its name is given twice"},
    {Rule::duplicate_entry, "duplicate-entry", "Another list repeats an entry"},
    {Rule::fractional_bytes, "fractional-bytes", "A size is a fraction of a byte, as with memory: 512m"},
    {Rule::ignored_field, "ignored-field", "A field has no effect here"},
    {Rule::overlapping_paths, "overlapping-paths", "Two files of a volume have the same place"},
    {Rule::nonstandard_address, "nonstandard-address",
     "An IP address or range is written in a way that programs read differently"},
    {Rule::nonstandard_name, "nonstandard-name",
     "A name is accepted, but does not have the recommended form"},
    {Rule::doubtful_value, "doubtful-value", "A value is accepted, but is unlikely to work"},
    {Rule::pod_security, "pod-security", "A Pod breaks its namespace's Pod Security level"},
    {Rule::admission_policy, "admission-policy", "An admission policy objects"},
    {Rule::limit_range, "limit-range", "A LimitRange is broken"},
    {Rule::resource_quota, "resource-quota", "A ResourceQuota is broken"},
    {Rule::missing_reference, "missing-reference", "Something that a Pod needs does not exist"},
    {Rule::name_too_long, "name-too-long", "The name is too long for the Pods to be made"},
    {Rule::not_checked, "not-checked",
     "Something was left unchecked, or was checked in another way than usual"},
    {Rule::server_refusal, "server-refusal", "The server refused a request, or did not answer it"},
    {Rule::server_warning, "server-warning", "The server sent a warning"},
    {Rule::wrong_namespace, "wrong-namespace", "The object's namespace differs from -n"},
    {Rule::being_deleted, "being-deleted", "The object is being deleted"},
    {Rule::leftover_field, "leftover-field", "A field may stay although the manifest lacks it"},
    {Rule::large_object, "large-object", "The object is too large for the last-applied annotation"},
    {Rule::replacement, "replacement", "An object is deleted and created anew"},
    {Rule::delete_guard, "delete-guard",
     "The guard spares an object, or could not see all that a delete takes along"},
    {Rule::prune, "prune", "Something is pruned that may be wanted, or is not pruned"},
    {Rule::readiness, "readiness", "An object is not ready"},
    {Rule::unfinished, "unfinished", "A run, or its work on an object, could not be finished"},
    {Rule::forbidden_effect, "forbidden-effect", "A plan has an effect that --fail-on names"},
    {Rule::other_set, "other-set", "The object is a member of another ApplySet"},
    {Rule::missing_right, "missing-right", "You lack a right that a deploy needs"},
    {Rule::invalid_order, "invalid-order", "An annotation for a hook, wave or dependency cannot be followed"},
    {Rule::lock, "lock", "Another run holds the lock of the set"},
    {Rule::hook, "hook", "A hook is not run or removed as usual"},
    {Rule::autoscaler, "autoscaler", "A count of replicas is left to an autoscaler"},
    {Rule::rollback, "rollback", "A rollback could not undo something"},
    {Rule::kubelet_config, "kubelet-config", "The kubelet's or kops' configuration is faulty"},
    {Rule::node_swap, "node-swap", "Swap is set up wrongly"},
    {Rule::node_cgroups, "node-cgroups", "The cgroup settings are faulty"},
    {Rule::node_eviction, "node-eviction", "The eviction settings are faulty"},
    {Rule::node_sysctl, "node-sysctl", "A kernel setting is faulty"},
    {Rule::node_host, "node-host", "The host is not fit for the kubelet"},
};

static_assert(std::ranges::all_of(kRuleEntries, [](const RuleEntry& entry) {
  return &entry - kRuleEntries == static_cast<int>(entry.rule);
}));

}  // namespace

std::span<const RuleEntry> all_rules() { return kRuleEntries; }

std::string id_of(Rule rule) { return std::string(kRuleEntries[static_cast<std::size_t>(rule)].id); }

std::optional<Rule> rule_with_id(std::string_view id) {
  const auto* entry = std::ranges::find(kRuleEntries, id, &RuleEntry::id);
  return entry == std::end(kRuleEntries) ? std::nullopt : std::optional(entry->rule);
}

}  // namespace kfast
