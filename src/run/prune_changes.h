#pragma once

#include <map>

#include "plan/inventory.h"
#include "run/executor.h"
#include "run/removals.h"

namespace kfast {

/// An object that has left the input.
struct PruneCandidate {
  ObjectSummary object;
  std::string resource_version;
  std::size_t marks = 0;  ///< A hash of its labels, annotations and owners, on which the guard ruled.
  std::string json;       ///< If the run keeps objects.

  static PruneCandidate of(const Resource& resource, Value live, bool keeps_object);
};

/// The deletes of a prune. Each holds only for the object as the guard saw it.
class PruneChanges final : public ChangeSource {
 public:
  PruneChanges(Session& session, const Deletion& deletion, Removals& removals)
      : session_(session), deletion_(deletion), removals_(removals) {}

  const Target& add(PruneCandidate candidate);

  Task<Answer<Change>> take(const Target& target, History& history) override;
  void accept(const Target& target, const Receipt& receipt) override { removals_.note(target, receipt); }
  Task<> give_up(const Target& target, const Refusal& refusal) override;

 private:
  Session& session_;
  Deletion deletion_;
  Removals& removals_;
  std::map<const Target*, PruneCandidate> candidates_;
};

}  // namespace kfast
