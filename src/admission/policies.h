#pragma once

#include <deque>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "admission/matching.h"
#include "admission/policy_evaluation.h"

// What validating and mutating policies have in common.
namespace kfast::admission {

constexpr std::string_view kAdmissionGroup = "admissionregistration.k8s.io";
constexpr GroupKind kValidatingPolicy{kAdmissionGroup, "ValidatingAdmissionPolicy"};
constexpr GroupKind kValidatingBinding{kAdmissionGroup, "ValidatingAdmissionPolicyBinding"};
constexpr GroupKind kMutatingPolicy{kAdmissionGroup, "MutatingAdmissionPolicy"};
constexpr GroupKind kMutatingBinding{kAdmissionGroup, "MutatingAdmissionPolicyBinding"};
constexpr GroupKind kMutatingWebhooks{kAdmissionGroup, "MutatingWebhookConfiguration"};

struct PolicyBinding {
  const Setting* setting;
  RequestFilter filter;
  Value param_ref;
  bool denies = false;
  bool warns = false;
};

struct PolicyPrograms {
  struct Validation {
    PolicyExpression condition;
    std::string_view message;
    std::optional<PolicyExpression> message_expression;
  };
  struct Mutation {
    PolicyExpression patch;
    bool is_json_patch;
  };

  std::vector<NamedExpression> conditions;
  std::vector<NamedExpression> variables;
  std::vector<Validation> validations;
  std::vector<NamedExpression> audit_values;
  std::vector<Mutation> mutations;
};

/// One version of a policy, with every version of its bindings.
class Policy {
 public:
  explicit Policy(const Setting& policy);

  /// Compiled by the first caller.
  [[nodiscard]] const PolicyPrograms& programs() const;

  const Setting& setting;
  RequestFilter filter;
  Value param_kind;
  bool ignores_failures;
  std::vector<PolicyBinding> bindings;

 private:
  mutable std::once_flag compiled_;
  mutable PolicyPrograms programs_;
};

/// The policies of one kind that have a binding, by the resources that they name.
class PolicyIndex {
 public:
  PolicyIndex(const Settings& settings, GroupKind policy_kind, GroupKind binding_kind);

  [[nodiscard]] bool empty() const { return by_plural_.empty() && for_all_.empty(); }
  /// Those that may match, in the order of the settings.
  [[nodiscard]] std::span<const Policy* const> candidates(const Resource& resource) const;

 private:
  void index(const Policy& policy);

  std::deque<Policy> policies_;
  std::unordered_map<std::string_view, std::vector<const Policy*>> by_plural_;  // With those for all.
  std::vector<const Policy*> for_all_;
};

/// Calls `use(policy, binding, match)` for each binding in force that matches the request, or may.
template <class Use>
void for_each_binding(std::span<const Policy* const> policies, PolicyInputs& inputs, const Use& use) {
  const Stage stage = inputs.request().stage;
  for (const Policy* policy : policies) {
    if (!policy->setting.binds(stage)) continue;
    const Match of_policy = policy->filter.match(inputs);
    if (!of_policy.is_possible) continue;
    for (const PolicyBinding& binding : policy->bindings) {
      if (!binding.setting->binds(stage)) continue;
      if (const Match match = of_policy.and_also(binding.filter.match(inputs)); match.is_possible)
        use(*policy, binding, match);
    }
  }
}

}  // namespace kfast::admission
