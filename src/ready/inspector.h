#pragma once

#include <map>

#include "ready/diagnosis.h"
#include "run/session.h"

namespace kfast::ready {

/// Reads what stands around an object that is not ready: Pods, revisions, events, logs and classes. What it
/// may not read, it does without.
class Inspector {
 public:
  explicit Inspector(Session& session) : session_(session) {}

  /// `live` must outlive the task. Events are read only if `is_thorough`.
  Task<Diagnosis> diagnose_workload(const Target& target, Value live, bool is_thorough);
  /// The end of the log of the group's container, or empty.
  Task<std::string> read_log(const Target& target, const PodGroup& group);

  /// Whether the claim's class binds only once a Pod needs it.
  Task<bool> binds_at_first_pod(const Target& claim, Value live);

  /// The last state of an object that was deleted after `resource_version`; absent if the server does not
  /// tell it any more.
  Task<Value> last_state_of(Arena& arena, const Target& target, std::string resource_version);
  Task<std::vector<Value>> events_of(Arena& arena, const Target& target);

  /// What could not be read, such as `pods`, and why.
  [[nodiscard]] const std::map<std::string, std::string>& unreadable() const { return unreadable_; }

 private:
  Task<std::vector<Value>> list(Arena& arena, Listing listing);
  [[nodiscard]] Listing listing_near(const Target& target, std::string_view group,
                                     std::string_view plural) const;

  Session& session_;
  std::map<std::string, std::string> unreadable_;
  std::set<Collection> forbidden_;
  std::map<std::string, bool, std::less<>> binds_late_;  // By class.
};

}  // namespace kfast::ready
