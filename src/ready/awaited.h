#pragma once

#include <memory>
#include <optional>

#include "base/time.h"
#include "plan/target.h"
#include "ready/diagnosis.h"
#include "ready/rule.h"
#include "ready/subject.h"
#include "value/json_reader.h"

namespace kfast::ready {

/// One object in a wait.
struct Awaited {
  const Target* target = nullptr;
  Subject subject;
  std::shared_ptr<const Rule> rule;
  std::string resource_version;  ///< As this run left it.

  Verdict verdict = waiting("it has not been read yet");
  Clock::time_point state_since;
  Clock::time_point changed_at;
  std::optional<Clock::time_point> settled_at;
  std::optional<Clock::time_point> read_ready_at;  ///< If it was unchanged and ready before its wait.
  bool is_gone = false;
  bool has_ended = false;         ///< A Job or Pod, which cannot change its state any more.
  bool is_being_deleted = false;  ///< When this run saw it.

  /// The last state of a workload or claim that is not ready. Shared with the task that inspects it.
  std::shared_ptr<const JsonDocument> live;
  Diagnosis diagnosis;
  std::optional<Clock::time_point> doomed_since;

  [[nodiscard]] bool is_ready() const { return verdict.state == State::ready; }
  /// The verdict's reason and the most telling cause. Not yet masked.
  [[nodiscard]] std::string explanation() const {
    std::string text = verdict.reason;
    if (!diagnosis.refusal.empty() && text.find(diagnosis.refusal) == std::string::npos)
      text += "; " + diagnosis.refusal;
    if (!diagnosis.groups.empty()) text += "; " + to_string(diagnosis.groups[0]);
    return text;
  }
};

}  // namespace kfast::ready
