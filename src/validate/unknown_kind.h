#pragma once

#include "manifest/object.h"
#include "schema/resource.h"

namespace kfast {

/// The error for an object whose kind `known` lacks, with the apiVersion or kind that was probably
/// meant. `otherwise` is the hint if there is none.
Finding unknown_kind(const Object& object, const Resources& known, std::string_view otherwise);

/// Whether the kind was once built in under this apiVersion, so that no CRD can be expected for it.
bool is_removed_kind(const Object& object, const Resources& known);

}  // namespace kfast
