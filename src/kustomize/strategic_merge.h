#pragma once

#include "kustomize/node.h"

namespace kfast::kustomize {

/// A strategic merge of nodes as kustomize does it, which is not as the API server does: the patch's items
/// come first, and the whole object loses its empty values and repeated items. Absent if the patch deletes
/// it.
Value strategic_merge(Context& context, Value object, Value patch);

}  // namespace kfast::kustomize
