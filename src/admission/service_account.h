#pragma once

#include "admission/request.h"

namespace kfast::admission {

/// The spec of a new Pod with its ServiceAccount's name, pull secrets and token. An account that is not
/// known is taken for a plain one.
Value with_service_account(Arena& arena, const Settings& settings, const Request& request, Value spec);

}  // namespace kfast::admission
