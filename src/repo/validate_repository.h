#pragma once

#include <functional>

#include "manifest/selector.h"
#include "offline/crd_files.h"
#include "offline/criteria.h"
#include "repo/repository.h"

namespace kfast::repo {

/// Judges each set by itself, on all cores. The CRDs of the files and of the repository are added to the
/// known kinds.
ValidateSummary validate_repository(const Repository& repository, const Selector& selector,
                                    const Criteria& criteria, CrdFiles& crd_files,
                                    const std::function<void(const Verdict&)>& on_verdict);

}  // namespace kfast::repo
