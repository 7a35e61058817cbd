#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/quantity.h"
#include "validate/release.h"
#include "value/value.h"

// What a whole Pod asks for. `side` is "requests" or "limits".
namespace kfast::admission {

/// Nothing if the map lacks the resource. Null is zero.
std::optional<Quantity> amount_in(Value amounts, std::string_view resource);

/// For messages.
std::string amount_text(Quantity amount);

/// `spec.resources`, or absent if the server drops it.
Value pod_level_resources(Value spec, const Release& release);

/// What the containers need at the busiest moment, when sidecars run beside an init container or beside
/// the others. `fallback` stands in where a container names no amount. Nothing if there is none at all.
std::optional<Quantity> containers_peak(Value spec, std::string_view side, std::string_view resource,
                                        std::optional<Quantity> fallback = {});

}  // namespace kfast::admission
