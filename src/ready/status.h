#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "value/value.h"

// The parts that statuses of all kinds have in common.
namespace kfast::ready {

std::int64_t generation_of(Value object);

/// The `observedGeneration` of a status or a condition, written as a number or as text.
std::optional<std::int64_t> observed_generation(Value holder);

/// Whether a status or a condition says that it was written for an earlier generation of `object`.
bool is_outdated(Value holder, Value object);

/// For built-in workloads, whose controllers always name the generation that they have seen.
bool is_observed(Value workload);

/// The last condition of the type, since some controllers keep a history in the list.
Value find_condition(Value status, std::string_view type);

bool is_true(Value condition);
bool is_false(Value condition);

/// `what`, followed by the `reason` and `message` that `cause` has.
std::string explained(std::string_view what, Value cause);

}  // namespace kfast::ready
