#pragma once

#include <optional>
#include <string_view>

#include "validate/gates.h"
#include "validate/release.h"
#include "value/value.h"

// Where feature gates show in pods, workloads and volumes.
namespace kfast::rules {

/// The gate without which the server drops `key` from `holder`, a map under the key `parent` or an item
/// of a list there.
std::optional<Gate> gate_of(std::string_view parent, Value holder, std::string_view key);

/// The gates whose fields or values a live object has. For its updates the server takes them as on.
GateSet gates_in_use(Value live);

}  // namespace kfast::rules
