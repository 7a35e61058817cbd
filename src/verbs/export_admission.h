#pragma once

#include <string>

#include "run/session.h"

namespace kfast {

/// The cluster's settings of admission and the parameters of its policies, as a List in JSON. Never a Secret.
Task<std::string> fetch_admission_settings(Session& session);

}  // namespace kfast
