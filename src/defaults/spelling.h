#pragma once

#include "base/quantity.h"
#include "value/value.h"

// Values as the server writes them after it has read them. What it cannot read stays as it is.
namespace kfast::defaults {

enum class Rounding : std::uint8_t { none, to_thousandths };

/// `500m` for 0.5, `1Gi` for `1024Mi`.
Value spelled_quantity(Arena& arena, Value quantity, Rounding rounding);
Value spelled_quantity(Arena& arena, Quantity amount);

/// In UTC, to the second or the microsecond. The start of year 1 is null.
Value spelled_time(Arena& arena, Value time, bool has_microseconds);

/// Base64 without line breaks or stray bits.
Value spelled_bytes(Arena& arena, Value base64);

}  // namespace kfast::defaults
