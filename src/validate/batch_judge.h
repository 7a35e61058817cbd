#pragma once

#include <optional>
#include <vector>

#include "kfast/validate.h"
#include "manifest/batch.h"
#include "schema/known_kinds.h"
#include "validate/verdicts.h"

namespace kfast {

/// Judges each object by its kind. Many threads may call it while nothing is added to `known`.
Verdicts judge_batch(const Batch& batch, KnownKinds& known, const ValidateOptions& options);

/// The same, or nothing if the batch has an object that a CRD further on could define.
std::optional<Verdicts> judge_builtin_batch(const Batch& batch, KnownKinds& known,
                                            const ValidateOptions& options);

}  // namespace kfast
