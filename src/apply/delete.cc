#include "apply/delete.h"

#include "apply/resolve.h"

namespace kfast {

RunSummary delete_objects(const Caller& caller, const Input& input, const Removal& removal) {
  Session session(caller);
  Result<> result = session.open(&input, {.may_be_offline = removal.dry_run == DryRun::client});
  if (result) {
    if (!session.client) session.learn_crds();
    resolve_objects(session);
    result = session.run(remove_items(session, session.ledger.open_items(), removal));
  }
  return session.finish(result, "deleted");
}

}  // namespace kfast
