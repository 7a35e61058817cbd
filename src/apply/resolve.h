#pragma once

#include "apply/session.h"

namespace kfast {

/// Makes an item of each object in the input: finds its resource and namespace, and links it to the
/// Namespace and the CRD that it needs. An object that has no address fails here, alone.
void resolve_objects(Session& session);

}  // namespace kfast
