#include "run/write_sink.h"

#include <algorithm>

#include "run/cluster_source.h"

namespace kfast {
namespace {

constexpr auto kCrdLookInterval = std::chrono::seconds(4);

bool is_established(Value crd) {
  return std::ranges::any_of(crd["status"]["conditions"].items(), [](Value condition) {
    return condition["type"].text() == "Established" && condition["status"].text() == "True";
  });
}

// A write whose answer was lost counts, even if the try that settles it finds nothing left to do.
Outcome::Action true_action(const Change& change, const Receipt& receipt, const Attempts& attempts) {
  using enum Outcome::Action;
  if (change.action == Change::Action::remove || receipt.action == created) return receipt.action;
  if (attempts.may_have_created) return created;
  const std::string& planned_on = change.preconditions.resource_version;
  const std::string& before = attempts.version_before.empty() ? planned_on : attempts.version_before;
  if (before.empty()) return receipt.action;
  return before == (change.is_sent() ? receipt.answer["metadata"]["resourceVersion"].text() : planned_on)
             ? unchanged
             : configured;
}

}  // namespace

Task<Answer<Receipt>> WriteSink::submit(const Target& target, Change& change, Attempts& attempts) {
  if (change.is_sent() && change.action != Change::Action::remove)
    co_await admission_.wait_for(target, change);
  Answer<Receipt> receipt = co_await send(target, change, attempts.tries);
  if (receipt ? receipt->is_second_copy : receipt.error().may_have_landed) {
    session_.outcomes.note_unanswered(target);
    attempts.may_have_created = attempts.may_have_created || change.expected == Outcome::Action::created;
    if (attempts.version_before.empty()) attempts.version_before = change.preconditions.resource_version;
  }
  if (receipt) {
    receipt->action = true_action(change, *receipt, attempts);
    if (receipt->action != Outcome::Action::unchanged) record(target, *receipt);
  } else if (receipt.error().kind == Refusal::Kind::not_served && session_.log.written_at(target.crd)) {
    co_await look_for_crd_progress();
  }
  co_return receipt;
}

void WriteSink::record(const Target& target, const Receipt& receipt) {
  const Clock::time_point now = session_.scheduler.now();
  session_.log.add(target, receipt.action, now);
  if (receipt.action == Outcome::Action::deleted || receipt.action == Outcome::Action::pruned) return;
  admission_.note_write(target, receipt);
  if (unestablished_.erase(target.crd) > 0) session_.log.add_crd_progress(now);
  if (!target.resource->is_crd()) return;
  session_.known.resources.serve(receipt.answer.root().exists() ? receipt.answer.root() : target.manifest);
  unestablished_.insert(&target);
  crds_due_at_ = now + kCrdLookInterval;
}

// The server establishes CRDs one after another, which for a thousand takes longer than any fixed time.
Task<> WriteSink::look_for_crd_progress() {
  // Or this target would be given up on news that is about to be outdated.
  while (is_looking_) co_await has_looked_.wait();
  if (session_.scheduler.now() < crds_due_at_ || unestablished_.empty()) co_return;
  is_looking_ = true;
  const Targets crds(unestablished_.begin(), unestablished_.end());
  const LiveSource::Handler handler = [this](const Target& crd, const Answer<Value>& live) {
    if (live && is_established(*live) && unestablished_.erase(&crd) > 0)
      session_.log.add_crd_progress(session_.scheduler.now());
  };
  ClusterSource source(session_);
  co_await source.read(crds, handler);
  crds_due_at_ = session_.scheduler.now() + kCrdLookInterval;
  is_looking_ = false;
  has_looked_.notify_all();
}

}  // namespace kfast
