#pragma once

#include "plan/live_source.h"
#include "run/session.h"

namespace kfast {

/// Many objects cost one paged LIST. They are read by name if they are few or Secrets, if the LIST fails,
/// or if the collection proves far larger than the need.
class ClusterSource final : public LiveSource {
 public:
  /// After `deadline` no read is tried again.
  explicit ClusterSource(Session& session, Clock::time_point deadline = Clock::time_point::max())
      : session_(session), deadline_(deadline) {}

  Task<> read(const Targets& targets, const Handler& handler) override;

 private:
  using Unseen = std::multimap<std::string_view, const Target*>;

  Task<> read_by_list(Collection collection, Unseen& unseen, const Handler& handler);
  Task<> read_by_name(Collection collection, const Target& target, const Handler& handler);

  Session& session_;
  Clock::time_point deadline_;
};

}  // namespace kfast
