#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/quantity.h"
#include "defaults/pod_resources.h"
#include "validate/release.h"
#include "value/value.h"

// What a whole Pod asks for.
namespace kfast::admission {

/// For messages.
std::string amount_text(Quantity amount);

/// `spec.resources`, or absent if the server drops it.
Value pod_level_resources(Value spec, const Release& release);

}  // namespace kfast::admission
