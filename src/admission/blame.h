#pragma once

#include <span>

#include "cel/datum.h"
#include "validate/field.h"

namespace kfast::admission {

/// The field of `object` that an expression read last, or else `object` itself. `seen` is the tree that the
/// expression had for it. The result may refer to the keys of `reads`.
Field last_read_field(const Field& object, const Value& seen, std::span<const cel::Read> reads);

}  // namespace kfast::admission
