#pragma once

#include <vector>

#include "schema/cache.h"
#include "schema/resource.h"
#include "validate/field.h"

namespace kfast::custom {

/// What the server would refuse in a custom resource. `live` is absent on a create.
std::vector<Problem> check_resource(Value candidate, Value live, const Resource& resource,
                                    const KindSchema& schema, int minor);

}  // namespace kfast::custom
