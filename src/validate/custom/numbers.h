#pragma once

#include <string>

#include "schema/schema.h"

namespace kfast::custom {

/// Whether the server takes a real number for an integer: it allows for errors of rounding.
bool is_nearly_whole(double number);

/// From 1.36 on, the server holds numbers to the range of the formats `int32` and `float`.
constexpr int kNumberFormatsSince = 36;

/// What is wrong with a number under the format of its schema, or else nothing.
std::string beyond_format(Value number, const Schema& schema);

/// What the constraints ask of a number in vain, as words that complete "must be ...". Else empty.
std::string unmet_demand(Value number, const Constraints& constraints);

}  // namespace kfast::custom
