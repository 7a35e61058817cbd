#pragma once

#include <string>

#include "cel/estimate.h"
#include "validate/field.h"

// The words for an expression whose estimated cost is over the server's limit.
namespace kfast::rules {

/// Such as "an estimated cost of 16,008,002, 1.61 times the server's limit of 10,000,000".
std::string describe_cost(const cel::Estimate& cost, std::uint64_t limit);

/// Rejects an expression whose cost is over the limit. `hint` is for a cost that known sizes make.
void reject_cost(const Field& expression, const cel::Estimate& cost, std::uint64_t limit, std::string hint);

}  // namespace kfast::rules
