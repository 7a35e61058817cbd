#pragma once

#include "deploy/context.h"
#include "deploy/lock.h"

namespace kfast {

/// Deletes members of a set through the guard, and then its parent if nothing is left for that to record.
class SetRemoval {
 public:
  SetRemoval(const DeployContext& context, SetParent& parent, SetLock& lock)
      : context_(context),
        parent_(parent),
        lock_(lock),
        remover_(context.session, context.sink, context.removal()) {}

  /// Asks the guard, and warns of what it spares. The Namespaces that `needed` are in go last. Unless the
  /// parent may go, the surveyor must need it.
  Task<> rule_on(std::vector<PruneCandidate> members, bool may_delete_parent, const Targets& needed = {});
  [[nodiscard]] bool has_spared() const { return has_spared_; }
  /// As `kind.group/name`.
  [[nodiscard]] std::vector<std::string> names() const;

  /// Each says whether all went well. With `waits`, what it has deleted is gone by then.
  Task<bool> remove_most(bool waits);
  Task<bool> remove_rest(bool waits);
  Task<> wait_a_while() { return remover_.wait_a_while(); }

  /// The parent stays without a word if the user may not delete it.
  bool is_parent_optional = false;

 private:
  Task<bool> remove(std::vector<PruneCandidate> candidates, bool waits);

  const DeployContext& context_;
  SetParent& parent_;
  SetLock& lock_;
  Remover remover_;
  std::vector<PruneCandidate> most_;
  std::vector<PruneCandidate> last_namespaces_;
  std::vector<PruneCandidate> own_parent_;  // One or none.
  bool has_spared_ = false;
};

}  // namespace kfast
