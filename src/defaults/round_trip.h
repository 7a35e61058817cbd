#pragma once

#include "defaults/draft.h"
#include "schema/schema.h"

namespace kfast::defaults {

/// A value of a built-in type after its way through the server's Go types, with their defaults.
Value round_trip(const Context& context, Value value, const Schema& schema);

}  // namespace kfast::defaults
