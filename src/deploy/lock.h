#pragma once

#include "plan/set_record.h"
#include "run/set_parent.h"

namespace kfast {

/// Keeps other deploys of a set out. It stands in the annotations of the set's parent. No clock of another
/// machine is trusted: it has expired once a waiter has seen it stay the same for its duration.
class SetLock {
 public:
  SetLock(Session& session, SetParent& parent) : session_(session), parent_(parent) {}

  /// By the parent as it was last read.
  [[nodiscard]] bool is_held_by_another() const;

  struct Claim {
    std::string_view user;  ///< As the server knows them, or empty.
    std::chrono::milliseconds timeout{0};
    bool may_create_parent = true;
    bool is_installed = false;  ///< For a parent that it creates.
  };

  /// Waits until it is free. Says whether the parent was still as it had been read; if not, the server's
  /// kinds are discovered again. After a success, `release` must be awaited.
  Task<Answer<bool>> acquire(const Claim& claim);
  [[nodiscard]] bool has_created_parent() const { return has_created_parent_; }

  /// Before the parent is deleted.
  Task<> stop_renewing();
  /// Also after an interruption. It does nothing if the lock was never taken, or is lost.
  Task<> release(bool is_installed);

 private:
  Task<Answer<bool>> try_to_take(const Claim& claim, Clock::time_point deadline, bool is_retry);
  Task<Answer<SetRecord>> wait_until_free(Clock::time_point deadline);
  Task<Answer<JsonDocument>> send(Request request);
  Task<Answer<JsonDocument>> patch(std::string body, bool must_finish = false);
  Task<> keep_renewing();
  Task<bool> is_lost();

  Session& session_;
  SetParent& parent_;
  SetRecord::Lock own_;
  Clock::time_point renewed_at_;  // When the last write that succeeded was sent.
  std::optional<Task<>> renewing_;
  bool is_held_ = false;
  bool is_stopping_ = false;
  bool is_parent_as_read_ = true;
  bool has_created_parent_ = false;
};

/// The error for a lock that could not be taken.
[[nodiscard]] tl::unexpected<Error> lock_refused(const Refusal& refusal, const SetParent& parent);

}  // namespace kfast
