#pragma once

#include <string>

#include "run/caller.h"

namespace kfast {

/// Saves all that the cluster says about its kinds as a bundle in `folder`, for `validate --schemas`.
RunSummary export_schemas(const Caller& caller, const std::string& folder);

}  // namespace kfast
