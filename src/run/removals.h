#pragma once

#include <map>

#include "run/session.h"
#include "run/sink.h"

namespace kfast {

/// The objects whose delete the server has taken, but which finalizers or a grace period still hold.
class Removals {
 public:
  Removals(Session& session, const Sink& sink) : session_(session), sink_(sink) {}

  void note(const Target& target, const Receipt& receipt);

  /// Waits for those that were noted since the last call. Reports those that outlast the deadline, and says
  /// whether there were none.
  Task<bool> wait_until_gone(Clock::time_point deadline, Severity severity = Severity::error);

 private:
  struct Lingering {
    const Target* target = nullptr;
    std::string uid;
    std::string finalizers;
  };

  Session& session_;
  const Sink& sink_;
  std::map<std::size_t, Lingering> lingering_;  // By the index of the object's first definition.
};

}  // namespace kfast
