#pragma once

#include <span>
#include <string>
#include <string_view>

namespace kfast {

/// The candidate that `word` is most likely a misspelling of, or empty.
std::string_view nearest_name(std::string_view word, std::span<const std::string_view> candidates);
/// The same, or else the first candidate that starts with it.
std::string_view nearest_or_longer_name(std::string_view word, std::span<const std::string_view> candidates);
/// The nearest name as a hint: "did you mean replicas?", or empty.
std::string did_you_mean(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace kfast
