#pragma once

#include "run/caller.h"

namespace kfast {

/// Does what `kfast apply` does. The caller outranks the same fields of the options.
RunSummary apply_objects(const Caller& caller, const ApplyOptions& options);

}  // namespace kfast
