#pragma once

#include <functional>

#include "offline/crd_files.h"
#include "offline/criteria.h"

namespace kfast {

/// Judges a whole input on all cores, without keeping its objects.
///
/// A CRD or a setting of admission counts wherever it stands. So the first pass judges each object by itself,
/// holds the verdicts back, and looks out for those. Most inputs need no more. Otherwise the input is read
/// again, for the verdicts that they could change. `crd_files` is null, or searched after the first pass.
ValidateSummary validate_stream(ChunkReader& chunks, const Selector& selector, const Criteria& criteria,
                                CrdFiles* crd_files, const std::function<void(const Verdict&)>& on_verdict);

}  // namespace kfast
