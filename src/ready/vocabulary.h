#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Operators agree on no list of states, but they do write English.
namespace kfast::ready {

enum class Meaning : std::uint8_t { unknown, good, busy, bad };

/// The words of `ImagePullFailed`, `PENDING_RERUN` or `not ready`, in lower case.
std::vector<std::string> words_of(std::string_view text);

/// What a phase, a state or a reason says. A bad word outweighs a busy one, and that a good one.
Meaning meaning_of_state(std::string_view text);

/// What it says if a condition of this type is true. Unknown for a type that only informs, such as
/// `Upgradeable` or `Active`.
Meaning meaning_of_condition(std::string_view type);

}  // namespace kfast::ready
