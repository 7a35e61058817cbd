#pragma once

#include <string>

#include "schema/schema.h"

namespace kfast::custom {

/// Whether the server takes a real number for an integer: it allows for errors of rounding.
bool is_nearly_whole(double number);

/// What the constraints ask of a number in vain, as words that complete "must be ...". Else empty.
std::string unmet_demand(Value number, const Constraints& constraints);

}  // namespace kfast::custom
