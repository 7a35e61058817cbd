#pragma once

#include <map>

#include "run/session.h"

namespace kfast {

/// What the members were before the run, and what it made of them. It is only in memory.
class Journal {
 public:
  struct Entry {
    const Target* target = nullptr;
    Value before;               ///< Absent if there was no such object.
    bool is_from_plan = false;  ///< Else it is the first state that the run saw later.
    std::string written;        ///< The server's answer to an update, as JSON; empty if it was lost.
    std::string created_uid;    ///< The same for a create.
  };

  explicit Journal(Session& session) : session_(session) {}

  /// `live` must outlive this.
  void note_planned(const Target& member, Value live);
  /// Each time that the run sees the object. After a read, the action is `unchanged`.
  void note(const Target& member, Value object, Outcome::Action action);

  /// Also those whose write was never answered.
  [[nodiscard]] std::vector<const Entry*> changed() const;
  [[nodiscard]] std::vector<const Entry*> created() const;
  /// Those that existed before the run.
  [[nodiscard]] Targets staying() const;

 private:
  [[nodiscard]] bool was_created(const Entry& entry) const;

  Session& session_;
  Arena arena_;
  std::map<std::size_t, Entry> entries_;  // By target.
};

}  // namespace kfast
