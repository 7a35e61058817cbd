#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "cel/datum.h"
#include "cel/estimate.h"
#include "cel/fault.h"

namespace kfast::cel {

struct Variable {
  std::string_view name;
  const Type* type = plain(Kind::dyn);  ///< Must outlive the program.
};

struct Environment {
  std::span<const Variable> variables;
  /// The minor version of Kubernetes whose libraries a new rule may use. By default, all that we have.
  int minor_version = INT32_MAX;
  /// Without the check, a wrong name or type shows only as an error of evaluation.
  bool checks_types = true;
  bool has_bind = false;  ///< Of Kubernetes' expressions, only device selectors may use `cel.bind`.
  /// The server has compiled the expression, so what is not declared here is only beyond this interpreter.
  bool excuses_undeclared = false;
  bool has_patch_types = false;  ///< A mutation has `Object`, `JSONPatch` and `jsonpatch.escapeKey`.
};

/// A compiled expression. It never changes, so any number of threads may evaluate it at once.
class Program {
 public:
  static Compiled<Program> compile(std::string_view source, const Environment& environment);

  /// `values` are those of the environment's variables, in their order. The result may refer to them,
  /// to the workspace and to the program.
  Datum evaluate(std::span<const Datum> values, Workspace& workspace) const;

  /// Whether the expression reads a variable of this name, even if it is one of its own.
  [[nodiscard]] bool uses(std::string_view variable) const;

  // These two need the check of types.
  [[nodiscard]] const Type& result_type() const;
  /// The most that it can cost, as the API server reckons.
  [[nodiscard]] Estimate estimated_cost(const CostModel& model) const;

 private:
  struct Parts;
  explicit Program(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

  std::shared_ptr<const Parts> parts_;
};

}  // namespace kfast::cel
