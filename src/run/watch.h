#pragma once

#include "run/session.h"

namespace kfast {

/// What to do with the states of watched objects.
struct Watcher {
  Clock::time_point deadline = Clock::time_point::max();
  bool needs_only_metadata = false;
  /// Gets each state. Of an object that is gone it is the last one, or absent if that was not seen.
  std::function<void(const Target&, Value, bool is_gone)> on_state;
  /// The object cannot be read, and is watched no longer.
  std::function<void(const Target&, const Refusal&)> on_refusal;
  /// Once it is true of a target, it must stay so.
  std::function<bool(const Target&)> is_settled;
};

/// Watches until every target is settled, or the deadline has passed. It polls where the user may not list or
/// watch, and where there are too many collections for a watch each.
Task<> watch_targets(Session& session, const Targets& targets, const Watcher& watcher);

/// With commas. A Namespace has some of its own.
std::string finalizers_of(Value live);

}  // namespace kfast
