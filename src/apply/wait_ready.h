#pragma once

#include "apply/schema_loader.h"

namespace kfast {

/// Watches until each applied object is ready, one has failed for good, or the time is up. Reports an
/// error for each that is not ready then.
Task<> wait_until_ready(Session& session, SchemaLoader& schemas, std::chrono::milliseconds timeout);

}  // namespace kfast
