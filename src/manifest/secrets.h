#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "value/value.h"

// The one place that keeps the values of Secrets out of what kfast prints.
namespace kfast {

bool is_secret(Value object);

/// `message` with `***` for each of the Secret's values, as written, in base64, decoded or escaped.
std::string without_secret_values(std::string_view message, Value secret);

/// Two versions of a Secret, either of which may be absent, fit to be shown in a diff: each value is
/// `***`, or `*** (before)` and `*** (after)` if it changes. So is an annotation with a copy of it.
std::pair<Value, Value> masked_secrets(Arena& arena, Value before, Value after);

}  // namespace kfast
