#pragma once

#include <vector>

#include "cel/program.h"
#include "validate/rules.h"

// The CEL expressions of webhooks, admission policies and device selectors. Checking one means compiling it.
namespace kfast::rules::cluster {

/// A condition on a `device`.
void check_device_expression(const Field& expression, int minor);

/// What the expressions of one object may refer to.
class ExpressionScope {
 public:
  ExpressionScope(const Subject& subject, bool has_params);

  /// Checks the expression, and lets later ones use it as `variables.NAME`.
  void add_variable(std::string_view name, const Field& expression);

  void check_condition(const Field& expression) const;
  void check_message(const Field& expression) const;
  void check_audit_value(const Field& expression) const;
  /// A list of `JSONPatch`, or else an `Object`.
  void check_patch(const Field& expression, bool is_json_patch) const;

 private:
  /// Nothing if the expression is faulty or its type is not known for sure.
  [[nodiscard]] std::optional<cel::Program> compile(const Field& expression, bool has_authorizer,
                                                    bool has_patch_types = false) const;
  void check_result(const Field& expression, bool has_authorizer,
                    std::initializer_list<cel::Kind> kinds) const;
  const cel::Type* as_variable(const cel::Type& type);

  int minor_;
  bool has_params_;
  cel::Types types_;
  cel::Type variables_{.kind = cel::Kind::object};
  bool has_doubtful_variable_ = false;
};

/// A `matchConditions` list.
void check_match_conditions(const Field& conditions, const ExpressionScope& scope);

}  // namespace kfast::rules::cluster
