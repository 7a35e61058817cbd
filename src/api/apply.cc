#include "kfast/apply.h"

#include "apply/apply.h"

namespace kfast {

RunSummary apply(const ApplyOptions& options, const Observer& observer) {
  const ApplyJob job{options};
  Session session({job.connection, observer, job.stop, job.warnings_as_errors});
  return session.finish(run_apply(session, job), "applied");
}

}  // namespace kfast
