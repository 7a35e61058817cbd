#include "admission/policy_evaluation.h"

#include <algorithm>

#include "base/text.h"
#include "cel/evaluator.h"
#include "manifest/secrets.h"

namespace kfast::admission {
namespace {

// Variables that read variables, each of which may be as deep as an expression can be, must fit the stack.
constexpr int kDeepestVariables = 16;

// Types are checked when a policy is validated, and play no part in what its expressions give.
cel::Compiled<cel::Program> compile_for_admission(std::string_view source) {
  const std::array<cel::Variable, 6> variables = {
      {{"object"}, {"oldObject"}, {"params"}, {"variables"}, {"request"}, {"namespaceObject"}}};
  return cel::Program::compile(source,
                               {.variables = variables, .checks_types = false, .excuses_undeclared = true});
}

}  // namespace

PolicyExpression::PolicyExpression(std::string_view source)
    : source_(trim(source)),
      program_(compile_for_admission(source_)),
      uses_request_(program_ && program_->uses("request")),
      uses_namespace_(program_ && program_->uses("namespaceObject")) {}

std::vector<NamedExpression> compile_named(Value list, std::string_view key) {
  std::vector<NamedExpression> all;
  for (const Value item : list.items())
    all.push_back({item["name"].text(), PolicyExpression(item[key].text())});
  return all;
}

PolicyEvaluation::PolicyEvaluation(PolicyInputs& inputs, std::span<const NamedExpression> variables,
                                   Value parameter, Secrets secrets)
    : inputs_(inputs),
      variables_(variables),
      object_(inputs.object()),
      old_(inputs.old_object()),
      parameter_(parameter.exists() ? parameter : Value::null()),
      workspace_(cel::Workspace::kDefaultBudget, inputs.request().release.minor) {
  if (secrets == Secrets::visible) return;
  if (inputs.request().resource.is("", "Secret")) {
    object_ = without_secret_values(arena_, object_);
    if (old_.is_set()) old_ = without_secret_values(arena_, old_);
  }
  if (is_secret(parameter_)) parameter_ = without_secret_values(arena_, parameter_);
}

cel::Datum PolicyEvaluation::evaluate(const PolicyExpression& expression) { return run(expression, true); }

cel::Datum PolicyEvaluation::evaluate_condition(const PolicyExpression& expression) {
  return cel::as_condition(run(expression, false));
}

cel::Datum PolicyEvaluation::run(const PolicyExpression& expression, bool has_namespace) const {
  using cel::Datum;
  if (!expression.program_) return Datum::unchecked("an expression does not compile");
  const std::array values = {
      Datum::of_untyped(object_),
      Datum::of_untyped(old_),
      Datum::of_untyped(parameter_),
      Datum::of_lazy(*this),
      expression.uses_request_ ? Datum::of_untyped(inputs_.attributes()) : Datum(),
      expression.uses_namespace_ && has_namespace ? Datum::of_untyped(inputs_.namespace_object()) : Datum()};
  return expression.program_->evaluate(values, workspace_);
}

std::pair<cel::Datum, const PolicyExpression*> PolicyEvaluation::test(
    std::span<const NamedExpression> conditions) {
  cel::Junction all(false);
  const PolicyExpression* failed = nullptr;
  for (const NamedExpression& condition : conditions) {
    const cel::Datum result = evaluate_condition(condition.expression);
    if (result.is(cel::Kind::unchecked) || (result.failed() && failed == nullptr))
      failed = &condition.expression;
    if (!all.add(result)) break;
  }
  return {all.result(), failed};
}

std::optional<cel::Datum> PolicyEvaluation::field(std::string_view name) const {
  const auto variable = std::ranges::find_if(
      variables_, [&](const NamedExpression& each) { return is_same_name(each.name, name); });
  if (variable == variables_.end()) return cel::Datum::unchecked("a variable is not declared");
  computed_.resize(variables_.size());
  std::optional<cel::Datum>& value = computed_[variable - variables_.begin()];
  if (value) return value;
  if (depth_ == kDeepestVariables) return cel::Datum::unchecked("its variables are nested too deeply");
  ++depth_;
  value = run(variable->expression, true);
  --depth_;
  return value;
}

}  // namespace kfast::admission
