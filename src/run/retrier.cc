#include "run/retrier.h"

namespace kfast {

void Retrier::note_answer(const Refusal* refusal, History& history) {
  // After so long with no failure, the next one is taken for a new outage.
  constexpr auto kCalm = std::chrono::seconds(5);
  const bool is_down = refusal != nullptr && refusal->kind == Refusal::Kind::webhook_down;
  if (refusal == nullptr && history.webhook_down) outages_.erase(*history.webhook_down);
  if (!is_down) return;
  history.webhook_down = refusal->webhook;
  const Clock::time_point now = scheduler_.now();
  const auto [outage, is_new] = outages_.try_emplace(refusal->webhook, Outage{now, now});
  if (history.tried_at > outage->second.last_seen + kCalm) outage->second.since = now;
  outage->second.last_seen = now;
}

Decision Retrier::decide(const Refusal& refusal, const History& history, Situation situation) const {
  situation.now = scheduler_.now();
  const auto outage = outages_.find(refusal.webhook);
  situation.webhook_down_since = outage == outages_.end() ? situation.now : outage->second.since;
  return kfast::decide(refusal, history, situation);
}

Task<> Retrier::prepare_retry(const Refusal& refusal, Decision decision, History& history) {
  if (refusal.kind == Refusal::Kind::unanswered) co_return;
  ++counters_.retries;
  ++(decision.step == Decision::Step::plan_again ? history.conflicts : history.retries);
  co_await client_.sleep(decision.delay);
}

}  // namespace kfast
