#pragma once

#include "apply/caller.h"
#include "apply/remover.h"

namespace kfast {

/// Does what `kfast delete` does.
RunSummary delete_objects(const Caller& caller, const Input& input, const Removal& removal);

}  // namespace kfast
