#pragma once

#include <set>

#include "plan/live_source.h"
#include "run/session.h"

namespace kfast {

/// Chooses each read by its cost: by name, by a LIST of the namespace, or by one LIST across namespaces. A
/// LIST is given up for the next smaller read if it is refused, or proves to be mostly other people's bytes.
class ClusterSource final : public LiveSource {
 public:
  /// After `deadline` no read is tried again.
  explicit ClusterSource(Session& session, Clock::time_point deadline = Clock::time_point::max())
      : session_(session), deadline_(deadline) {}

  Task<> read(const Targets& targets, const Handler& handler) override;
  [[nodiscard]] bool reads_across(std::span<const Targets* const> groups) const override;
  Task<> read_across(std::span<const Targets* const> groups, const Handler& handler,
                     const Filter& may_exist) override;

  /// For targets of any collections.
  Task<> read_all(const Targets& targets, const Handler& handler);

  /// May be empty. Gets each collection that was listed to its end, with the ApplySets that its other objects
  /// are in.
  std::function<void(const Collection&, const std::set<std::string, std::less<>>& set_ids)> on_listed;

 private:
  // By namespace and name.
  using Unseen = std::multimap<std::pair<std::string_view, std::string_view>, const Target*>;

  Task<> read_by_list(Collection collection, Unseen& unseen, const Handler& handler, const Filter& may_exist);
  Task<> read_by_name(Collection collection, const Target& target, const Handler& handler);
  Task<> read_resource(std::span<const Targets* const> groups, const Handler& handler);

  Session& session_;
  Clock::time_point deadline_;
};

}  // namespace kfast
