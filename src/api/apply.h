#pragma once

#include <string>

#include "kfast/apply.h"

namespace kfast {

/// With the file of `--kuberc`, for which the public options have no field.
RunSummary apply(const ApplyOptions& options, const Observer& observer, const std::string& kuberc);

}  // namespace kfast
