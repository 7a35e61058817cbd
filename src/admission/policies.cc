#include "admission/policies.h"

#include <algorithm>

#include "base/text.h"
#include "validate/comparisons.h"

namespace kfast::admission {
namespace {

PolicyPrograms compile_policy(Value spec) {
  PolicyPrograms programs{.conditions = compile_named(spec["matchConditions"]),
                          .variables = compile_named(spec["variables"]),
                          .audit_values = compile_named(spec["auditAnnotations"], "valueExpression")};
  for (const Value validation : spec["validations"].items()) {
    programs.validations.push_back(
        {PolicyExpression(validation["expression"].text()), trim(validation["message"].text())});
    if (const std::string_view source = validation["messageExpression"].text(); !source.empty())
      programs.validations.back().message_expression.emplace(source);
  }
  for (const Value mutation : spec["mutations"].items()) {
    const bool is_json_patch = mutation["patchType"].text() == "JSONPatch";
    const Value source = mutation[is_json_patch ? "jsonPatch" : "applyConfiguration"]["expression"];
    programs.mutations.push_back({PolicyExpression(source.text()), is_json_patch});
  }
  return programs;
}

PolicyBinding read_policy_binding(const Setting& binding) {
  const Value spec = binding.object["spec"];
  return {&binding, RequestFilter::of_policy(spec["matchResources"]), spec["paramRef"],
          rules::lists(spec["validationActions"], "Deny"), rules::lists(spec["validationActions"], "Warn")};
}

}  // namespace

Policy::Policy(const Setting& policy)
    : setting(policy),
      filter(RequestFilter::of_policy(policy.object["spec"]["matchConstraints"])),
      param_kind(policy.object["spec"]["paramKind"]),
      ignores_failures(policy.object["spec"]["failurePolicy"].text() == "Ignore") {}

const PolicyPrograms& Policy::programs() const {
  std::call_once(compiled_, [&] { programs_ = compile_policy(setting.object["spec"]); });
  return programs_;
}

PolicyIndex::PolicyIndex(const Settings& settings, GroupKind policy_kind, GroupKind binding_kind) {
  std::unordered_map<std::string_view, std::vector<PolicyBinding>> bindings;
  for (const Setting* binding : settings.all(binding_kind))
    bindings[binding->object["spec"]["policyName"].text()].push_back(read_policy_binding(*binding));
  for (const Setting* setting : settings.all(policy_kind)) {
    const auto bound = bindings.find(setting->name());
    if (bound == bindings.end()) continue;
    Policy& policy = policies_.emplace_back(*setting);
    policy.bindings = bound->second;
    index(policy);
  }
}

void PolicyIndex::index(const Policy& policy) {
  const std::vector<std::string_view> plurals = policy.filter.resources();
  if (std::ranges::count(plurals, "*") > 0) {
    for_all_.push_back(&policy);
    for (auto& entry : by_plural_) entry.second.push_back(&policy);
    return;
  }
  for (const std::string_view plural : plurals) {
    std::vector<const Policy*>& listed = by_plural_.try_emplace(plural, for_all_).first->second;
    if (listed.empty() || listed.back() != &policy) listed.push_back(&policy);
  }
}

std::span<const Policy* const> PolicyIndex::candidates(const Resource& resource) const {
  if (empty() || is_exempt_from_policies(resource)) return {};
  const auto found = by_plural_.find(resource.plural);
  return found == by_plural_.end() ? for_all_ : found->second;
}

}  // namespace kfast::admission
