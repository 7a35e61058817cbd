#pragma once

#include <string>

#include "review/review.h"

namespace kfast {

/// The most that GitHub takes in a comment.
constexpr std::size_t kLongestComment = 65'536;

/// One comment for a pull request. What does not fit is left out, the least risky first, and counted.
std::string review_as_markdown(const review::Review& review);

}  // namespace kfast
