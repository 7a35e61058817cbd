#pragma once

#include <optional>

#include "base/time.h"
#include "cluster/refusal.h"

namespace kfast {

/// How long the server's caches may lag behind a write.
constexpr auto kCacheLag = std::chrono::seconds(3);

/// `other` is a write that does not rest on a read.
enum class Operation : std::uint8_t { read, create, patch, server_side_apply, remove, other };

/// How the work on one object has fared so far.
struct History {
  // Of the last try.
  Operation operation = Operation::read;
  Clock::time_point tried_at;
  bool is_pinned_to_other_version = false;

  int retries = 0;
  int conflicts = 0;
  std::optional<std::string> webhook_down;  ///< The last one that it met.
};

/// What the rest of the run has to do with a refusal.
struct Situation {
  /// Whether other targets could still cure it.
  enum class Others : std::uint8_t { none, in_this_stage, in_later_stages };

  Clock::time_point now;
  Clock::time_point deadline = Clock::time_point::max();
  std::size_t jitter = 0;  ///< Any number that differs between objects.

  Clock::time_point webhook_down_since;
  /// Until then the server may not have known of all of this run's writes.
  Clock::time_point caches_current_at;
  /// If this run wrote the object's CRD: when the server was last seen to take up a CRD of this run.
  std::optional<Clock::time_point> crd_progress_at;
  std::optional<Clock::time_point> schema_changed_at;
  /// When `--force` saw the old object go.
  std::optional<Clock::time_point> deleted_at;

  Others others = Others::none;
  bool is_prerequisite_deferred = false;  ///< Its Namespace or its CRD.
  bool may_replace = false;
};

struct Decision {
  enum class Step : std::uint8_t {
    wait,        ///< The server needs a moment.
    plan_again,  ///< The object is not as it was read.
    defer,       ///< Until the other targets have had their turn.
    replace,
    fail,
  };

  Step step = Step::fail;
  Clock::duration delay{};

  [[nodiscard]] bool tries_again() const { return step == Step::wait || step == Step::plan_again; }
};

/// The one retry policy, a pure function. docs/apply.md has it as a table.
Decision decide(const Refusal& refusal, const History& history, const Situation& situation);

}  // namespace kfast
