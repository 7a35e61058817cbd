#pragma once

#include <optional>
#include <vector>

#include "kfast/validate.h"
#include "manifest/batch.h"
#include "offline/verdicts.h"
#include "schema/known_kinds.h"
#include "validate/release.h"

namespace kfast {

/// What a run of `validate` judges by.
struct Criteria {
  const ValidateOptions& options;
  KnownKinds& known;
  Release release;
  IgnoredRules ignored;
};

/// Judges each object by its kind. Many threads may call it while nothing is added to the known kinds.
Verdicts judge_batch(const Batch& batch, const Criteria& criteria);

/// The same, or nothing if the batch has an object that a CRD further on could define.
std::optional<Verdicts> judge_builtin_batch(const Batch& batch, const Criteria& criteria);

}  // namespace kfast
