#pragma once

#include <string>

#include "run/caller.h"

namespace kfast {

/// Saves all that the cluster says about its kinds as a bundle in `folder`, for `validate --schemas`. The
/// settings of admission go into a file beside it.
RunSummary export_schemas(const Caller& caller, const std::string& folder, bool with_admission = false);

}  // namespace kfast
