#pragma once

#include "deploy/context.h"
#include "deploy/journal.h"
#include "ready/wait.h"

namespace kfast {

/// The changes that put members back as they were.
class UndoChanges final : public ChangeSource {
 public:
  UndoChanges(const DeployContext& context, ready::Wait& wait) : context_(context), wait_(wait) {}

  /// Gives a new target for it.
  const Target& add(const Journal::Entry& entry);

  Task<Answer<Change>> take(const Target& target, History& history) override;
  void accept(const Target& target, const Receipt& receipt) override;
  Task<> give_up(const Target& target, const Refusal& refusal) override;

  /// The create of an object that the run has replaced, and that can be replaced back; else a change with no
  /// action.
  [[nodiscard]] Change recreation_of(const Target& target) const;
  /// After the target has its old values.
  Task<> restore_owners(const Target& target);

 private:
  struct Undo {
    const Journal::Entry* entry = nullptr;
    bool was_replaced = false;
  };

  Task<Answer<bool>> try_to_restore_owners(const Target& target);

  const DeployContext& context_;
  ready::Wait& wait_;
  std::map<const Target*, Undo> undos_;
};

}  // namespace kfast
