#pragma once

#include "admission/request.h"

// An object with a member for each field that the server allocates or generates. Where we cannot tell the
// value it is absent, so that an expression that reads it is not checked, and does not fail.
namespace kfast::admission {

Value as_mutated(Arena& arena, const Request& request, Value object);
Value as_validated(Arena& arena, const Request& request, Value object);
/// The old object of an update, which may be known only from a manifest.
Value as_stored_before(Arena& arena, const Request& request);

}  // namespace kfast::admission
