#pragma once

#include <string_view>

namespace kfast::defaults {

/// Whether it is a valid image reference whose tag is `latest`, or that has neither tag nor digest.
bool is_latest_image(std::string_view reference);

}  // namespace kfast::defaults
