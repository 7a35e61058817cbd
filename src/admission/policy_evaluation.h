#pragma once

#include <array>
#include <optional>
#include <vector>

#include "admission/policy_inputs.h"
#include "cel/program.h"

namespace kfast::admission {

/// One that does not compile here gives `unchecked`.
class PolicyExpression {
 public:
  explicit PolicyExpression(std::string_view source);

  [[nodiscard]] std::string_view source() const { return source_; }

 private:
  friend class PolicyEvaluation;

  std::string_view source_;
  cel::Compiled<cel::Program> program_;
  bool uses_request_;
  bool uses_namespace_;
};

struct NamedExpression {
  std::string_view name;
  PolicyExpression expression;
};

/// For a list such as `variables` or `matchConditions`.
std::vector<NamedExpression> compile_named(Value list, std::string_view key = "expression");

/// Runs expressions on one object with one parameter. Each variable is computed at most once. Results live
/// as long as the evaluation.
class PolicyEvaluation final : cel::LazyFields {
 public:
  /// What a message or a mutation is made of must come from an evaluation that hides the values of Secrets.
  enum class Secrets : std::uint8_t { visible, hidden };

  /// `parameter` is absent if there is none.
  PolicyEvaluation(PolicyInputs& inputs, std::span<const NamedExpression> variables, Value parameter,
                   Secrets secrets = Secrets::visible);
  PolicyEvaluation(const PolicyEvaluation&) = delete;

  cel::Datum evaluate(const PolicyExpression& expression);
  /// The same for a match condition, to which the server gives no Namespace.
  cel::Datum evaluate_condition(const PolicyExpression& expression);

  /// The outcome of all match conditions, and the one that failed if the outcome is a failure.
  std::pair<cel::Datum, const PolicyExpression*> test(std::span<const NamedExpression> conditions);

  /// The tree behind the variable `object`.
  [[nodiscard]] const Value& object() const { return object_; }
  [[nodiscard]] cel::Workspace& workspace() { return workspace_; }

 private:
  [[nodiscard]] std::optional<cel::Datum> field(std::string_view name) const override;
  cel::Datum run(const PolicyExpression& expression, bool has_namespace) const;

  PolicyInputs& inputs_;
  std::span<const NamedExpression> variables_;
  Arena arena_;
  Value object_;
  Value old_;
  Value parameter_;
  // Reading a variable fills these.
  mutable cel::Workspace workspace_;
  mutable std::vector<std::optional<cel::Datum>> computed_;
  mutable int depth_ = 0;
};

}  // namespace kfast::admission
