#pragma once

#include <map>

#include "base/quantity.h"
#include "run/requests.h"
#include "run/session.h"
#include "run/sink.h"

namespace kfast {

/// Admission reads its settings from caches, so a write that follows one of them at once may be stored
/// without it, and with no refusal. This holds such a write back until the setting has arrived.
class AdmissionWait {
 public:
  AdmissionWait(Session& session, const WriteOptions& options);

  void note_write(const Target& target, const Receipt& receipt);
  Task<> wait_for(const Target& target, const Change& change);

  /// What a setting shapes.
  enum class Shaped : std::uint8_t { everything, pods, claims, ingresses };

 private:
  /// What a namespace's new LimitRanges give to a container that asks for nothing.
  struct Defaults {
    std::multimap<std::string, Quantity> by_path;  // Such as `limits/cpu`.
    Clock::time_point written_at;
    bool is_being_probed = false;
  };

  void note_limit_range(const Target& target, Value stored, bool is_new);
  Task<> wait_for_defaults(const Target& workload);
  Task<> wait_for_schema(const Target& target, const Change& change);
  Task<> sleep_until(Clock::time_point time);

  Session& session_;
  WriteOptions probe_options_;
  bool is_strict_;
  // By namespace, which is empty for all of them.
  std::map<std::pair<std::string_view, Shaped>, Clock::time_point> arrives_at_;
  std::map<std::string_view, Defaults> defaults_;
  Condition probed_;
};

}  // namespace kfast
