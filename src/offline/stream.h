#pragma once

#include <functional>

#include "kfast/validate.h"
#include "manifest/reader.h"
#include "offline/batch_judge.h"

namespace kfast {

/// Judges a whole input on all cores, in memory that does not grow with it.
///
/// A CRD counts wherever it stands, so from the first custom resource on the input is only searched
/// for CRDs and spooled. It is judged once all of them are known.
ValidateSummary validate_stream(ChunkReader& chunks, const Selector& selector, const Criteria& criteria,
                                const std::function<void(const Verdict&)>& on_verdict);

}  // namespace kfast
