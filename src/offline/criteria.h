#pragma once

#include "kfast/validate.h"
#include "manifest/reader.h"
#include "schema/known_kinds.h"
#include "validate/ignored_rules.h"
#include "validate/release.h"

namespace kfast {

/// What a run of `validate` judges by.
struct Criteria {
  const ValidateOptions& options;
  KnownKinds& known;
  Release release;
  IgnoredRules ignored;
  std::span<const Object> given;  ///< What the cluster has already.

  /// Whatever the input holds.
  [[nodiscard]] bool always_needs_admission() const { return !given.empty() || options.will_run; }
  /// That of an object that names none.
  [[nodiscard]] std::string_view default_namespace() const {
    return options.namespace_name.empty() ? std::string_view("default") : options.namespace_name;
  }
};

}  // namespace kfast
