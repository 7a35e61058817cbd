#pragma once

#include "apply/job.h"
#include "apply/session.h"

namespace kfast {

/// The whole job: read, apply, prune, wait. What became of each object is in the session's ledger.
Result<> run_apply(Session& session, const ApplyJob& job);

}  // namespace kfast
