#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kfast {

/// The hunks that `diff -u` prints for two texts of whole lines, line by line without newlines. Empty
/// if they are equal.
std::vector<std::string> unified_hunks(std::string_view before, std::string_view after);

}  // namespace kfast
