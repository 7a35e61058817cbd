#pragma once

#include <stop_token>
#include <string>

#include "base/result.h"

namespace kfast {

/// Fetches a manifest on a connection of its own, which knows nothing of the cluster's credentials or CA.
Result<std::string> download(const std::string& url, const std::stop_token& stop);

}  // namespace kfast
