#pragma once

#include <optional>

#include "base/quantity.h"
#include "value/value.h"

namespace kfast {

/// A quantity written as a string or as a number. Nothing for any other value.
std::optional<Quantity> quantity_of(Value value);

}  // namespace kfast
