#pragma once

#include "admission/request.h"

namespace kfast::admission {

/// Whether an object is within all the scopes of a quota's spec.
bool is_in_scopes(Value quota_spec, const Request& request, Value object);

}  // namespace kfast::admission
