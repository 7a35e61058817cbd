#include "api/apply.h"

#include "apply/apply.h"

namespace kfast {

RunSummary apply(const ApplyOptions& options, const Observer& observer) {
  return apply(options, observer, "");
}

RunSummary apply(const ApplyOptions& options, const Observer& observer, const std::string& kuberc) {
  const ApplyJob job{options};
  Session session({job.connection, observer, job.stop, job.warnings_as_errors, kuberc});
  return session.finish(run_apply(session, job), "applied");
}

}  // namespace kfast
