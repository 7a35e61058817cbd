#pragma once

#include "manifest/object.h"
#include "schema/resource.h"

namespace kfast {

/// The error for an object whose kind `known` lacks, with the apiVersion or kind that was probably
/// meant. `otherwise` is the hint if there is none.
Finding unknown_kind(const Object& object, const Resources& known, std::string_view otherwise);

/// Whether some cluster could serve this unknown kind, by a CRD, a feature gate or a later release. A removed
/// apiVersion, and a kind that Kubernetes never had in one of its own groups, are wrong everywhere.
bool may_exist_elsewhere(const Object& object, const Resources& known);

}  // namespace kfast
