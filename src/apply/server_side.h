#pragma once

#include "apply/job.h"
#include "apply/session.h"

namespace kfast {

/// Sends the item's server-side apply, and all that a move from client-side apply needs around it.
Task<Response> apply_server_side(Session& session, const ApplyJob& job, Item& item);

}  // namespace kfast
