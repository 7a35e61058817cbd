#pragma once

#include <string_view>

#include "base/result.h"

namespace kfast {

/// The Kubernetes releases, 1.x, whose schemas and rules are built in.
constexpr int kOldestMinor = 30;
constexpr int kNewestMinor = 37;
/// The newest that has been compared with a server.
constexpr int kDefaultMinor = 36;

/// The x of `1.x`, `v1.x.y` or `v1.x.y-vendor`.
Result<int> parse_minor_version(std::string_view version);

}  // namespace kfast
