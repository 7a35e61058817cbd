#pragma once

#include <map>

#include "run/executor.h"

namespace kfast {

/// The deletes of objects that the user named.
class DeleteChanges final : public ChangeSource {
 public:
  /// With `ignores_missing`, a missing object counts as unchanged and not as a failure.
  DeleteChanges(Session& session, const Deletion& deletion, bool ignores_missing, const Sink& sink)
      : session_(session), deletion_(deletion), ignores_missing_(ignores_missing), sink_(sink) {}

  Task<Answer<Change>> take(const Target& target, History& history) override;
  void accept(const Target& target, const Receipt& receipt) override;
  Task<> give_up(const Target& target, const Refusal& refusal) override;

  /// Waits for the objects that were deleted since the last call and are still there. Reports those that
  /// outlast the deadline, and says whether there were none.
  Task<bool> wait_until_gone(Clock::time_point deadline);

 private:
  struct Lingering {
    const Target* target = nullptr;
    std::string uid;
    std::string finalizers;
  };

  Session& session_;
  Deletion deletion_;
  bool ignores_missing_;
  const Sink& sink_;
  std::map<std::size_t, Lingering> lingering_;  // By the index of the object's first definition.
};

}  // namespace kfast
