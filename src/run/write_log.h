#pragma once

#include <optional>

#include "base/time.h"
#include "kfast/apply.h"
#include "plan/target.h"
#include "run/retry_policy.h"

namespace kfast {

/// When this run changed what in the cluster. It stays empty in a dry run.
class WriteLog {
 public:
  /// `action` is not `unchanged`.
  void add(const Target& target, Outcome::Action action, Clock::time_point now);
  /// The server has taken up one more of this run's CRDs.
  void add_crd_progress(Clock::time_point now) { crd_progress_at_ = now; }

  [[nodiscard]] std::optional<Clock::time_point> written_at(const Target* target) const;
  /// Whether a write of this run could have changed the object since then.
  [[nodiscard]] bool has_touched_since(const Target& target, Clock::time_point time) const;
  /// What the writes so far mean for a refusal of the target, or of a request for no target.
  [[nodiscard]] Situation situation_of(const Target* target) const;

 private:
  struct Entry {
    std::optional<Clock::time_point> written_at;
    std::optional<Clock::time_point> changed_at;  // It existed before.
    std::optional<Clock::time_point> deleted_at;
  };

  [[nodiscard]] Entry entry_of(const Target* target) const;

  std::vector<Entry> entries_;  // By the index of an object's first definition.
  Clock::time_point caches_current_at_;
  std::optional<Clock::time_point> crd_progress_at_;
};

}  // namespace kfast
