#pragma once

#include <span>
#include <vector>

#include "cel/type.h"

namespace kfast::cel {

/// Works out what type variables stand for. `dyn` agrees with every type, and a variable that meets it
/// widens to it.
class Unifier {
 public:
  explicit Unifier(Types& types) : types_(types) {}

  const Type* fresh_variable();

  /// A type from a signature, with `variables` in the place of its own. Those that are null are made.
  const Type* instantiate(const Type* type, std::span<const Type*> variables);

  /// Makes each pair agree, or changes nothing and says that they cannot.
  bool unify(std::span<const Type* const> left, std::span<const Type* const> right);
  bool unify(const Type* left, const Type* right) { return unify({&left, 1}, {&right, 1}); }

  /// With all that is known filled in. If `is_final`, variables that are still open become dyn.
  const Type* resolved(const Type* type, bool is_final = false);

  /// Types can double in size at each level of an expression. Once they have taken too much work,
  /// everything is dyn and the check counts for nothing.
  [[nodiscard]] bool is_exhausted() const { return steps_ > kMostSteps; }

 private:
  static constexpr std::size_t kMostSteps = 1'000'000;

  bool agree(const Type* left, const Type* right);
  bool bind(const Type* variable, const Type* type);
  bool mentions(const Type* type, const Type* variable);
  const Type* rebuilt(const Type* type, const Type* key, const Type* element);

  Types& types_;
  std::vector<const Type*> bindings_;
  std::vector<std::pair<std::size_t, const Type*>> undo_;
  std::size_t steps_ = 0;
};

bool is_same_type(const Type* left, const Type* right);

/// Of two types that agree, the one that says less.
const Type* more_general(const Type* left, const Type* right);

}  // namespace kfast::cel
