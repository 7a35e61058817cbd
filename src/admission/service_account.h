#pragma once

#include "admission/request.h"

namespace kfast::admission {

/// The spec of a new Pod with its ServiceAccount's name, pull secrets and token. An account that is not
/// known is taken for a plain one.
Value with_service_account(Arena& arena, const Settings& settings, const Request& request, Value spec);

/// The Pod as it would be if its account, which is not known, turned the token off. Absent if the Pod has no
/// token on that assumption.
Value without_assumed_token(Arena& arena, const Settings& settings, const Request& request, Value pod);

}  // namespace kfast::admission
