#pragma once

#include <compare>
#include <string_view>

namespace kfast::cel {

/// By semver.org, with numbers of at most 64 bits.
bool is_version(std::string_view text);

/// The precedence of two valid semantic versions, in which build metadata does not count.
std::strong_ordering compare_versions(std::string_view left, std::string_view right);

}  // namespace kfast::cel
