#pragma once

#include <span>
#include <string>
#include <string_view>

namespace kfast {

/// The candidate that `word` is most likely a misspelling of, or empty.
std::string_view nearest_name(std::string_view word, std::span<const std::string_view> candidates);
/// The same as a hint: "did you mean replicas?", or empty.
std::string did_you_mean(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace kfast
