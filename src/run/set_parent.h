#pragma once

#include "plan/applyset.h"
#include "run/session.h"

namespace kfast {

/// The parent of an ApplySet in the cluster. Each write holds only for the version that was read, so runs
/// that overlap do not undo what the other has recorded.
class SetParent {
 public:
  SetParent(Session& session, ApplySet set) : session_(session), set_(std::move(set)) {}

  /// Reads and checks it. With `may_be_forbidden`, one that the user may not read is taken for absent.
  Task<Result<>> open(bool may_be_forbidden = false);
  Task<Answer<bool>> read_again();
  /// The answer to a write that took its lock, or absent. From now on a new version alone is no sign of
  /// another run.
  Answer<bool> take_locked(JsonDocument live);

  /// Records `needed`, and forgets what else of `emptied` it has, unless another run has changed it. Says
  /// whether it forgot anything.
  Task<Answer<bool>> update(SetContents needed, SetContents emptied = {});

  [[nodiscard]] const ApplySet& set() const { return set_; }
  [[nodiscard]] const SetContents& contents() const { return contents_; }
  /// Absent if it does not exist yet.
  [[nodiscard]] Value live() const { return live_.root(); }
  /// Since this run first wrote it.
  [[nodiscard]] bool was_changed_by_others() const { return was_changed_by_others_; }

 private:
  Answer<bool> take(JsonDocument live);
  Task<Answer<bool>> try_update(const SetContents& needed, const SetContents& emptied, bool is_stale);

  Session& session_;
  ApplySet set_;
  JsonDocument live_;
  SetContents contents_;
  bool has_written_ = false;
  bool is_locked_ = false;
  bool was_changed_by_others_ = false;
};

}  // namespace kfast
