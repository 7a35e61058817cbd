#include "admission/validating_policies.h"

#include <algorithm>

#include "admission/blame.h"
#include "admission/parameters.h"
#include "admission/service_account.h"
#include "base/one_line.h"
#include "base/text.h"
#include "cel/evaluator.h"

namespace kfast::admission {
namespace {

constexpr std::size_t kLongestPolicyMessage = 400;
constexpr std::size_t kLongestQuotedSource = 200;

// The policies that match one object.
class ValidatingRun {
 public:
  ValidatingRun(PolicyInputs& inputs, const Field& object) : inputs_(inputs), object_(object) {}

  void apply(const Policy& policy, const PolicyBinding& binding, const Match& match) {
    policy_ = &policy;
    binding_ = &binding;
    doubt_ = match.doubt;
    if (!match.version.empty()) return note("it is written for another version of the kind");
    if (!policy.param_kind.is_set()) return apply_with({});
    const Parameters parameters =
        find_parameters(inputs_.settings(), inputs_.request(), policy.param_kind, binding.param_ref);
    if (!parameters.doubt.empty()) note(parameters.doubt);
    // Whatever the binding's actions are.
    if (!parameters.failure.empty() && !policy.ignores_failures)
      report(object_, true, "fails the policy", parameters.failure);
    for (const Value parameter : parameters.values) apply_with(parameter);
  }

 private:
  // An expression that did not give true, and what it is to the policy.
  struct Fault {
    const PolicyExpression& expression;
    cel::Kind outcome;
    const PolicyPrograms::Validation* validation = nullptr;
    bool is_condition = false;
    bool always_denies = false;
  };

  [[nodiscard]] bool has_effect() const { return binding_->denies || binding_->warns; }

  void apply_with(Value parameter) {
    const PolicyPrograms& programs = policy_->programs();
    if (!has_effect() && programs.audit_values.empty()) return;
    parameter_ = parameter;
    PolicyEvaluation evaluation(inputs_, programs.variables, parameter);
    const auto [applies, condition] = evaluation.test(programs.conditions);
    if (applies.is_false()) return;
    if (applies.is(cel::Kind::error))
      return explain({.expression = *condition, .outcome = cel::Kind::error, .is_condition = true});
    // A policy that the object passes needs no note, even if it may not apply.
    condition_in_doubt_ = applies.failed() ? condition : nullptr;
    for (const PolicyPrograms::Validation& validation : programs.validations) {
      if (!has_effect()) break;
      const cel::Datum result = cel::as_condition(evaluation.evaluate(validation.condition));
      if (!result.is_true()) explain({validation.condition, result.kind(), &validation});
    }
    for (const NamedExpression& audit : programs.audit_values) {
      if (evaluation.evaluate(audit.expression).is(cel::Kind::error))
        explain({.expression = audit.expression, .outcome = cel::Kind::error, .always_denies = true});
    }
    condition_in_doubt_ = nullptr;
  }

  // Evaluates again, to trace the reads, and without the values of Secrets, which thus reach no text.
  void explain(const Fault& fault) {
    if (fault.outcome == cel::Kind::error && policy_->ignores_failures) return;
    if (!has_effect() && !fault.always_denies) return;
    if (fault.outcome == cel::Kind::unchecked && noted_ == policy_) return;
    if (fault.outcome != cel::Kind::unchecked && passes_without_token(fault))
      return note("it depends on whether the ServiceAccount, which is not known, has a token mounted");
    PolicyEvaluation again(inputs_, policy_->programs().variables, parameter_,
                           PolicyEvaluation::Secrets::hidden);
    if (condition_in_doubt_ != nullptr)
      return note(why_unchecked(again.evaluate_condition(*condition_in_doubt_), *condition_in_doubt_));
    std::vector<cel::Read> reads;
    again.workspace().trace(reads);
    const cel::Datum result =
        fault.is_condition ? again.evaluate_condition(fault.expression) : again.evaluate(fault.expression);
    if (fault.outcome == cel::Kind::unchecked) return note(why_unchecked(result, fault.expression));

    const Field field = last_read_field(object_, again.object(), reads);
    const bool denies = binding_->denies || fault.always_denies;
    if (fault.outcome != cel::Kind::error)
      return report(field, denies, "breaks the policy", message_of(*fault.validation, again));
    const bool has_message = fault.validation != nullptr && !fault.validation->message.empty();
    report(field, denies, "fails the policy",
           fmt::format("{} ({})",
                       has_message ? fault.validation->message
                                   : on_one_line(fault.expression.source(), kLongestQuotedSource),
                       result.is(cel::Kind::error) ? result.text() : "the expression ends in an error"));
  }

  bool passes_without_token(const Fault& fault) {
    Arena arena;
    const Value bare = without_assumed_token(arena, inputs_.settings(), inputs_.request(), inputs_.written());
    if (!bare.exists()) return false;
    PolicyInputs inputs(inputs_.settings(), inputs_.request(), bare, Phase::validating);
    PolicyEvaluation evaluation(inputs, policy_->programs().variables, parameter_);
    return evaluation.test(policy_->programs().conditions).first.is_false() ||
           (fault.validation != nullptr && evaluation.evaluate(fault.expression).is_true());
  }

  static std::string why_unchecked(const cel::Datum& result, const PolicyExpression& expression) {
    return fmt::format("{}: {}", result.is(cel::Kind::unchecked) ? result.text() : "its result is not known",
                       on_one_line(expression.source(), kLongestQuotedSource));
  }

  static std::string_view message_of(const PolicyPrograms::Validation& validation,
                                     PolicyEvaluation& evaluation) {
    if (validation.message_expression) {
      const cel::Datum computed = evaluation.evaluate(*validation.message_expression);
      const std::string_view text = computed.is(cel::Kind::string) ? trim(computed.text()) : "";
      if (!text.empty() && !contains(text, "\n")) return text;
    }
    return validation.message.empty() ? validation.condition.source() : validation.message;
  }

  void report(const Field& field, bool denies, std::string_view verb, std::string_view text) {
    if (!doubt_.empty()) return note(doubt_);
    std::string message =
        fmt::format("{} {}: {}", verb, policy_->setting.name(), on_one_line(text, kLongestPolicyMessage));
    // Several bindings or parameters may find the same.
    std::pair finding(denies, message);
    if (std::ranges::find(reported_, finding) != reported_.end()) return;
    if (reported_.size() < kMostProblems) reported_.push_back(std::move(finding));
    field.report(denies ? Severity::error : Severity::warning, Rule::admission_policy, std::move(message));
  }

  void note(std::string_view why) {
    if (noted_ == policy_ || !has_effect()) return;
    noted_ = policy_;
    object_.report(Severity::note, Rule::not_checked,
                   fmt::format("the policy {} is not checked, since {}", policy_->setting.name(),
                               on_one_line(why, kLongestPolicyMessage)));
  }

  PolicyInputs& inputs_;
  const Field& object_;
  std::vector<std::pair<bool, std::string>> reported_;
  const Policy* noted_ = nullptr;
  // What is being applied.
  const Policy* policy_ = nullptr;
  const PolicyBinding* binding_ = nullptr;
  Value parameter_;
  std::string_view doubt_;
  const PolicyExpression* condition_in_doubt_ = nullptr;
};

}  // namespace

void ValidatingPolicies::check(const Request& request, const Field& object) const {
  const std::span<const Policy* const> policies = index_.candidates(request.resource);
  if (policies.empty()) return;
  PolicyInputs inputs(settings_, request, object.value(), Phase::validating);
  ValidatingRun run(inputs, object);
  for_each_binding(policies, inputs,
                   [&](const Policy& policy, const PolicyBinding& binding, const Match& match) {
                     run.apply(policy, binding, match);
                   });
}

}  // namespace kfast::admission
