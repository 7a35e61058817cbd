#pragma once

#include <memory>

#include "validate/field.h"

// `x-kubernetes-validations`: the rules in CEL that a CRD's schema carries.
namespace kfast {

/// The rules of one version of a CRD, compiled once. Safe to share between threads.
class CelRules {
 public:
  /// `schema` is the version's `openAPIV3Schema`, and must outlive this.
  explicit CelRules(Value schema);

  /// Reports each rule that `object` breaks, and a note for each that cannot be evaluated. The object must
  /// have been pruned and given its defaults, and should fit its schema's types. `old` is the live object
  /// on an update, else absent. `minor` is the server's version.
  void check(const Field& object, Value old = {}, int minor = INT32_MAX) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;  // Null if the schema has no rules.
};

}  // namespace kfast
