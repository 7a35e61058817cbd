#include "apply/delete.h"

#include "apply/resolve.h"

namespace kfast {

RunSummary delete_objects(const DeleteOptions& options, const Observer& observer) {
  Session session(options.connection, observer, options.stop, options.warnings_as_errors);
  Result<> result =
      session.open(&options.input, {.may_be_offline = options.removal.dry_run == DryRun::client});
  if (result) {
    if (!session.client) session.learn_crds();
    resolve_objects(session);
    result = session.run(remove_items(session, session.ledger.open_items(), options.removal));
  }
  return session.finish(result, "deleted");
}

}  // namespace kfast
