#pragma once

#include <map>

#include "plan/guard.h"
#include "plan/schedule.h"
#include "run/executor.h"
#include "run/removals.h"

namespace kfast {

/// An object that the user did not name, and that is to be deleted if the guard allows.
struct PruneCandidate {
  ObjectSummary object;
  std::string resource_version;
  std::size_t marks = 0;  ///< A hash of its labels, annotations and owners, on which the guard ruled.
  std::string json;       ///< If the run keeps objects.
  DeleteOrder order;
  Ruling ruling;
  std::vector<Finding> findings;  ///< To be told with its outcome.
  bool is_optional = false;       ///< It stays without a word if the user may not delete it.

  static PruneCandidate of(const Resource& resource, Value live, bool keeps_object = false);

  /// The warning for one that the guard spares. `participle` is "pruned" or "deleted".
  [[nodiscard]] Finding spared(std::string_view participle) const;
};

/// The deletes that the guard has allowed. Each holds only for the object as the guard saw it.
class PruneChanges final : public ChangeSource {
 public:
  /// `action` is `pruned` or `deleted`.
  PruneChanges(Session& session, const Deletion& deletion, Outcome::Action action, Removals& removals)
      : session_(session), deletion_(deletion), action_(action), removals_(removals) {}

  const Target& add(PruneCandidate candidate);

  Task<Answer<Change>> take(const Target& target, History& history) override;
  void accept(const Target& target, const Receipt& receipt) override { removals_.note(target, receipt); }
  Task<> give_up(const Target& target, const Refusal& refusal) override;

 private:
  [[nodiscard]] Finding changed_since_listed(const Target& target, std::string_view how) const;

  Session& session_;
  Deletion deletion_;
  Outcome::Action action_;
  Removals& removals_;
  std::map<const Target*, PruneCandidate> candidates_;
};

}  // namespace kfast
