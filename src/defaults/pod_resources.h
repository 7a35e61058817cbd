#pragma once

#include <optional>

#include "base/quantity.h"
#include "value/value.h"

namespace kfast {

/// Nothing if the map lacks the resource. Null is zero.
std::optional<Quantity> amount_in(Value amounts, std::string_view resource);

/// What a Pod's containers need at the busiest moment, when sidecars run beside an init container or beside
/// the others. `side` is "requests" or "limits". `fallback` stands in where a container names no amount.
/// Nothing if there is none at all.
std::optional<Quantity> containers_peak(Value spec, std::string_view side, std::string_view resource,
                                        std::optional<Quantity> fallback = {});

}  // namespace kfast
