#pragma once

#include "run/requests.h"
#include "run/session.h"

namespace kfast {

/// Sends a server-side apply, and all that a move from client-side apply needs around it.
Task<Response> apply_server_side(Session& session, const Target& target, Change change,
                                 const WriteOptions& options);

}  // namespace kfast
