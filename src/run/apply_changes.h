#pragma once

#include <memory>

#include "plan/live_source.h"
#include "plan/planner.h"
#include "run/executor.h"

namespace kfast {

class ClusterAdmission;

/// `unchanged` is said only of a read whose answer is at most this old.
constexpr auto kFreshRead = std::chrono::seconds(2);

/// The changes that apply the input. It reads the live objects ahead, while earlier stages already write, and
/// drops each as soon as it is planned for, so memory follows the input alone.
class ApplyChanges final : public ChangeSource {
 public:
  /// A server-side apply needs no live object, unless someone wants to know what it changes.
  enum class Reads : std::uint8_t { none, if_allowed, required };

  struct Hooks {
    /// Gets the object each time that it is seen. After a read, the action is `unchanged`.
    std::function<void(const Target&, Value, Outcome::Action)> on_seen;
    /// What the guard says of a replacement that a check foresees. An error fails the target.
    std::function<Task<Finding>(const Target&)> review_replacement;
  };

  ApplyChanges(Session& session, LiveSource& source, const Sink& sink, const PlanSettings& settings,
               Reads reads, Hooks hooks);

  /// Must be awaited at the end.
  Task<> read_ahead(Targets targets);
  /// In place of that: takes a read that was made at `asked_at`. `live` is absent if there is no such object.
  /// The target's schema must be at hand.
  void take_read(const Target& target, Value live, Clock::time_point asked_at);
  /// In place of that: reads, plans and checks all of them. Those with an error fail.
  Task<> check(Targets targets, ClusterAdmission& admission);

  Task<Answer<Change>> take(const Target& target, History& history) override;
  void accept(const Target& target, const Receipt& receipt) override;
  Task<> give_up(const Target& target, const Refusal& refusal) override;

 private:
  struct Entry {
    enum class State : std::uint8_t { unread, being_read, read };

    State state = State::unread;
    bool is_absent = false;
    bool changes_schema = false;
    bool ignores_status = false;
    Clock::time_point asked_at;
    Clock::time_point answered_at;
    const Targets* group = nullptr;  // Those that it was read ahead with.
    // Both are null if there is no live object: a create is planned at its turn.
    std::unique_ptr<Change> change;
    std::unique_ptr<Refusal> refusal;
  };

  Task<> read_resource(std::span<const Targets* const> groups);
  Task<> read_group(const Targets& group);
  Task<> read(const Targets& targets);
  /// `from_source` calls the handler for some or all of the targets.
  Task<> read_with(const Targets& targets,
                   const std::function<Task<>(const LiveSource::Handler&)>& from_source);
  Task<> read_again(const Target& target);
  void end_read(const Targets& targets);
  Task<> until_read(const Target& target);
  Task<Answer<Change>> finish_plan(const Target& target);
  Change plan(const Target& target, Value live);
  [[nodiscard]] Targets outdated_with(const Target& target) const;
  [[nodiscard]] bool is_outdated(const Target& target) const;
  [[nodiscard]] bool is_too_old(const Entry& entry) const;
  [[nodiscard]] bool is_local(const Target& target) const;

  Session& session_;
  LiveSource& source_;
  const Sink& sink_;
  const PlanSettings& settings_;
  Reads reads_;
  Hooks hooks_;
  std::vector<Entry> entries_;  // By target.
  std::vector<Targets> groups_;
  Condition has_read_;
  std::size_t most_read_again_ = 500;
  ClusterAdmission* admission_ = nullptr;  // Only while it checks.
};

}  // namespace kfast
