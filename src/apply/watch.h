#pragma once

#include "apply/live_reads.h"
#include "apply/session.h"

namespace kfast {

/// A timeout of zero means none.
inline Clock::time_point deadline_after(std::chrono::milliseconds timeout) {
  return timeout.count() > 0 ? Clock::now() + timeout : Clock::time_point::max();
}

struct Vigil {
  Clock::time_point deadline;
  bool needs_only_metadata = false;
  /// Gets each state of an object, absent if it is gone, until it says that this one is settled.
  std::function<bool(Item&, Value)> is_settled;
  /// The object cannot be read, which settles it too.
  std::function<void(Item&, const Refusal&)> on_refusal;
  /// Ends the whole wait early. May be empty.
  std::function<bool()> is_pointless;
};

/// Watches until every item is settled, or the deadline has passed. Where the user may not list or
/// watch, it polls by name.
Task<> keep_vigil(Session& session, const std::vector<Item*>& items, const Vigil& vigil);

}  // namespace kfast
