#pragma once

#include "run/executor.h"
#include "run/removals.h"

namespace kfast {

/// The deletes of objects that the user named.
class DeleteChanges final : public ChangeSource {
 public:
  /// With `ignores_missing`, a missing object counts as unchanged and not as a failure.
  DeleteChanges(Session& session, const Deletion& deletion, bool ignores_missing, const Sink& sink,
                Removals& removals)
      : session_(session),
        deletion_(deletion),
        ignores_missing_(ignores_missing),
        sink_(sink),
        removals_(removals) {}

  Task<Answer<Change>> take(const Target& target, History& history) override;
  void accept(const Target& target, const Receipt& receipt) override { removals_.note(target, receipt); }
  Task<> give_up(const Target& target, const Refusal& refusal) override;

 private:
  Session& session_;
  Deletion deletion_;
  bool ignores_missing_;
  const Sink& sink_;
  Removals& removals_;
};

}  // namespace kfast
