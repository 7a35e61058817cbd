#pragma once

#include <map>

#include "ready/reporter.h"
#include "ready/user_rules.h"

namespace kfast::ready {

/// `--wait-ready`: watches the applied objects and feeds them to the judge. Without that flag it does
/// nothing.
class Wait {
 public:
  Wait(Session& session, const ApplyOptions& options)
      : session_(session), options_(options), inspector_(session), reporter_(session, inspector_) {}

  /// Before any write. Fails for a faulty rule. Then it adds each open target.
  Result<> read_rules();
  /// From now on this target stands for its object.
  void add(const Target& target);

  /// Gets each object as the run sees it. After a read, the action is `unchanged`.
  void note(const Target& target, Value object, Outcome::Action action);

  /// Until the targets are ready, one has failed, or the time is up. Reports an error for each that is not
  /// ready then, and says whether there was none. `others` were ready before, and are watched for as long as
  /// it lasts.
  Task<bool> run(const Targets& targets, const Targets& others = {});
  /// For the observer, after their wait.
  void tell_readiness(const Targets& targets) const;
  /// `ready` for one that needs no wait, and `silent` for one that the user does not want awaited.
  [[nodiscard]] State state_of(const Target& target) const;

 private:
  void add_with(const Target& target, const WaitPolicy& policy);
  void begin(const Targets& targets, const Targets& others);
  Task<> watch();
  bool load_schema_at_hand(Awaited& awaited);
  Task<> load_schemas();
  Task<> keep_time();
  Task<> keep_inspecting();
  Task<> inspect(Awaited& awaited);
  Task<> find_end_of(Awaited& job);
  void see(Awaited& awaited, Value live, bool is_gone);
  void take(Awaited& awaited, Verdict verdict);
  void let_time_pass(bool is_time_up);
  [[nodiscard]] bool is_over() const;

  Session& session_;
  const ApplyOptions& options_;
  Inspector inspector_;
  Reporter reporter_;
  std::map<std::size_t, Awaited> awaited_;  // By object.
  RuleSet rules_;
  std::vector<Awaited*> all_;  // Of the present wait.
  std::set<std::size_t> skipped_;
  std::vector<Task<>> searches_;
  std::size_t unsettled_ = 0;
  Clock::time_point start_;
  Clock::time_point deadline_;
  Clock::time_point last_waiting_at_;  // For more than silence.
  bool has_failure_ = false;
};

}  // namespace kfast::ready
