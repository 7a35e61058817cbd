#pragma once

#include <map>

#include "cluster/client.h"
#include "run/retry_policy.h"

namespace kfast {

/// Puts the retry policy to work. It keeps track of the outages of webhooks, which all requests share.
class Retrier {
 public:
  Retrier(Client& client, Scheduler& scheduler, Counters& counters)
      : client_(client), scheduler_(scheduler), counters_(counters) {}

  /// Must follow each try. `refusal` is null if it succeeded.
  void note_answer(const Refusal* refusal, History& history);
  [[nodiscard]] Decision decide(const Refusal& refusal, const History& history, Situation situation) const;
  /// Counts the retry, and waits as the decision says.
  Task<> prepare_retry(const Refusal& refusal, Decision decision, History& history);

  /// Calls `attempt(history)` for as long as the policy says so. It is for requests outside the executor,
  /// which have no others to defer to. `attempt` must outlive the task.
  template <class T, class Attempt>
  Task<Answer<T>> persist(Operation operation, const Attempt& attempt, Situation situation) {
    for (History history{.operation = operation};;) {
      history.tried_at = scheduler_.now();
      Answer<T> answer = co_await attempt(history);
      note_answer(answer ? nullptr : &answer.error(), history);
      const Decision decision = answer ? Decision() : decide(answer.error(), history, situation);
      if (!decision.tries_again()) co_return answer;
      co_await prepare_retry(answer.error(), decision, history);
    }
  }

 private:
  struct Outage {
    Clock::time_point since;
    Clock::time_point last_seen;
  };

  Client& client_;
  Scheduler& scheduler_;
  Counters& counters_;
  std::map<std::string, Outage> outages_;  // By webhook.
};

}  // namespace kfast
