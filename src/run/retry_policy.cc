#include "run/retry_policy.h"

#include <algorithm>

namespace kfast {
namespace {

using namespace std::chrono_literals;
using Cause = Refusal::Kind;

constexpr int kMostConflicts = 12;
constexpr auto kWebhookOutage = 30s;
// With several API servers, a new CRD is held back for five seconds.
constexpr auto kCrdStandstill = 15s;
constexpr auto kReleaseTime = 30s;

bool is_any_of(Cause cause, std::initializer_list<Cause> causes) {
  return std::ranges::count(causes, cause) > 0;
}

// Someone created, changed or deleted the object since it was read, or wrote to its quota.
bool is_stale(const Refusal& refusal, const History& history) {
  if (refusal.kind == Cause::conflict) return !history.is_pinned_to_other_version;
  if (history.operation == Operation::create) return refusal.kind == Cause::already_exists;
  return history.operation == Operation::patch && refusal.kind != Cause::denied &&
         (refusal.status == 404 || (refusal.kind == Cause::uid_mismatch && refusal.status == 409));
}

// Spread out, so that writers who collided do not collide again.
Clock::duration pause_after_conflict(int conflicts, std::size_t jitter) {
  return conflicts == 0 ? 0ms
                        : 10ms * (1 << std::min(conflicts - 1, 6)) * static_cast<int>(8 + jitter * 7 % 8) / 8;
}

// Until when the server may come round by itself.
Clock::time_point end_of_hope(const Refusal& refusal, const Situation& situation) {
  if (refusal.kind == Cause::webhook_down) return situation.webhook_down_since + kWebhookOutage;
  // The old object's share of a quota, its name and its ports are freed a moment after it is gone.
  if (situation.deleted_at &&
      is_any_of(refusal.kind, {Cause::quota_exceeded, Cause::already_allocated, Cause::conflict,
                               Cause::unavailable, Cause::namespace_terminating, Cause::missing_namespace}))
    return *situation.deleted_at + kReleaseTime;
  if (situation.crd_progress_at && refusal.kind == Cause::not_served)
    return *situation.crd_progress_at + kCrdStandstill;
  if (situation.schema_changed_at &&
      is_any_of(refusal.kind, {Cause::unknown_field, Cause::undecodable, Cause::invalid, Cause::immutable}))
    return *situation.schema_changed_at + kCacheLag;
  return {};
}

// A role, a class, a quota, a policy or a freed port could change the answer.
bool depends_on_others(const Refusal& refusal, const History& history, const Situation& situation) {
  if (history.operation == Operation::remove) return refusal.kind == Cause::denied;
  if (is_any_of(refusal.kind, {Cause::missing_namespace, Cause::not_served}))
    return situation.is_prerequisite_deferred;
  return is_any_of(refusal.kind,
                   {Cause::forbidden, Cause::escalation, Cause::quota_exceeded, Cause::not_admitted,
                    Cause::denied, Cause::not_found, Cause::already_allocated});
}

// Contention is no reason to delete an object.
bool refuses_only_an_update(const Refusal& refusal, const History& history) {
  if (history.operation != Operation::patch && history.operation != Operation::server_side_apply)
    return false;
  return refusal.kind == Cause::conflict ? history.is_pinned_to_other_version
                                         : refusal.status == 422 || refusal.kind == Cause::uid_mismatch;
}

}  // namespace

Decision decide(const Refusal& refusal, const History& history, const Situation& situation) {
  using enum Decision::Step;
  if (refusal.kind == Cause::abandoned || situation.now >= situation.deadline) return {fail};
  // The client bounds these, and has paused already.
  if (refusal.kind == Cause::unanswered) return {plan_again};
  if (is_stale(refusal, history) && history.conflicts < kMostConflicts)
    return {plan_again, pause_after_conflict(history.conflicts, situation.jitter)};
  const Decision in_a_moment{wait, 10ms * (1 << std::min(history.retries, 6))};
  if (situation.now < end_of_hope(refusal, situation)) return in_a_moment;
  if (depends_on_others(refusal, history, situation)) {
    if (situation.others == Situation::Others::in_this_stage) return {defer};
    if (history.tried_at < situation.caches_current_at) return in_a_moment;
    // A delete must not wait for the stage that takes the user's rights away.
    if (situation.others == Situation::Others::in_later_stages && history.operation != Operation::remove)
      return {defer};
  }
  return {situation.may_replace && refuses_only_an_update(refusal, history) ? replace : fail};
}

}  // namespace kfast
