#pragma once

#include <map>

#include "run/session.h"

namespace kfast {

/// What the objects of the input were before the run, and what it made of them. It is only in memory.
class Journal {
 public:
  struct Entry {
    const Target* target = nullptr;
    Value before;                       ///< Absent if there was no such object.
    bool is_from_plan = false;          ///< Else it is the first state that the run saw later.
    std::string written;                ///< The server's answer to an update, as JSON; empty if it was lost.
    std::string created_uid;            ///< The same for a create.
    const Resource* read_as = nullptr;  ///< The version that was served before the run, if it is another.
    bool was_autoscaled = false;
    bool has_run = false;  ///< For a hook.
  };

  explicit Journal(Session& session) : session_(session) {}

  /// `live` must outlive this.
  void note_planned(const Target& target, Value live, bool was_autoscaled);
  /// Its old object may be changed or deleted from now on.
  void note_hook_run(const Target& hook);
  /// Each time that the run sees a member. After a read, the action is `unchanged`.
  void note(const Target& member, Value object, Outcome::Action action);

  /// Also those whose write was never answered.
  [[nodiscard]] std::vector<const Entry*> changed() const;
  [[nodiscard]] std::vector<const Entry*> created() const;
  /// Whether the old object of this run of a hook is among the changed ones.
  [[nodiscard]] bool knows(const Target& run) const { return entries_.contains(run.object_index()); }
  /// Those that existed before the run.
  [[nodiscard]] Targets staying() const;

 private:
  [[nodiscard]] bool was_created(const Entry& entry) const;

  Session& session_;
  Arena arena_;
  std::map<std::size_t, Entry> entries_;  // By target.
};

}  // namespace kfast
