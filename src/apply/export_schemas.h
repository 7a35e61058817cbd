#pragma once

#include <string>

#include "kfast/apply.h"

namespace kfast {

/// Saves all that the cluster says about its kinds as a bundle in `folder`, for `validate --schemas`.
RunSummary export_schemas(const std::string& folder, const Connection& connection, const Observer& observer,
                          const std::stop_token& stop, bool warnings_as_errors);

}  // namespace kfast
