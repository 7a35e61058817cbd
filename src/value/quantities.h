#pragma once

#include <optional>

#include "base/quantity.h"
#include "value/value.h"

namespace kfast {

/// A quantity written as a string or as a number. Nothing for any other value.
std::optional<Quantity> quantity_of(Value value);

/// The same, or zero.
inline Quantity quantity_or_zero(Value value) { return quantity_of(value).value_or(Quantity()); }

}  // namespace kfast
