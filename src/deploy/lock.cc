#include "deploy/lock.h"

#include <fmt/chrono.h>
#include <unistd.h>

#include "base/files.h"
#include "base/random.h"
#include "base/text.h"
#include "merge/plan.h"
#include "run/advice.h"
#include "value/edit.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

using namespace std::chrono_literals;

constexpr auto kLockDuration = 15s;
constexpr auto kRenewalInterval = 3s;
// Short of the duration, so that the writes in flight land before anyone takes over.
constexpr auto kWritesAfterRenewal = 10s;
// Longer than the client rides out an outage.
constexpr auto kLongestWithoutRenewal = 60s;
constexpr auto kLockPollInterval = 250ms;

std::string wall_time() {
  return fmt::format("{:%FT%TZ}",
                     fmt::gmtime(std::chrono::system_clock::to_time_t(std::chrono::system_clock::now())));
}

std::string describe_holder(std::string_view user) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  std::string job = environment("CI_JOB_URL");
  if (!environment("GITHUB_RUN_ID").empty()) {
    job = fmt::format("{}/{}/actions/runs/{}", environment("GITHUB_SERVER_URL"),
                      environment("GITHUB_REPOSITORY"), environment("GITHUB_RUN_ID"));
  }
  return printable(shortened(fmt::format("{}{}process {} on {}{}{}, since {}", user, user.empty() ? "" : ", ",
                                         getpid(), host.data(), job.empty() ? "" : ", ", job, wall_time()),
                             500));
}

tl::unexpected<Refusal> lock_failure(std::string message) {
  return tl::unexpected(Refusal{.message = std::move(message)});
}

}  // namespace

bool SetLock::is_held_by_another() const {
  const Result<SetRecord> record = SetRecord::of(parent_.live());
  return record && !is_one_of(record->lock.id, {"", own_.id});
}

Task<Answer<bool>> SetLock::acquire(const Claim& claim) {
  if (own_.id.empty()) own_ = {random_name(16), describe_holder(claim.user), "", kLockDuration};
  const Clock::time_point deadline = session_.deadline_after(timeout_or_usual(claim.timeout));
  const auto attempt = [&](const History& history) {
    return try_to_take(claim, deadline, history.retries + history.conflicts > 0);
  };
  const Situation situation = session_.log.situation_of(nullptr);
  Answer<bool> taken = co_await session_.retrier->persist<bool>(Operation::other, attempt, situation);
  if (!taken) co_return taken;
  is_held_ = true;
  session_.client->allow_writes_until(renewed_at_ + kWritesAfterRenewal);
  renewing_.emplace(keep_renewing());
  if (is_parent_as_read_) co_return true;
  if (const Result<> discovered = co_await session_.discovery->start(); !discovered)
    session_.client->give_up(discovered.error());
  co_await session_.discovery->complete(session_.discovery->groups());
  co_return false;
}

Task<Answer<bool>> SetLock::try_to_take(const Claim& claim, Clock::time_point deadline, bool is_retry) {
  if (is_retry) {
    if (Answer<bool> read = co_await parent_.read_again(); !read) co_return read;
  }
  Answer<SetRecord> record = co_await wait_until_free(deadline);
  if (!record) co_return pass_on(record);
  // The answer to an earlier try was lost.
  if (record->lock.id == own_.id) co_return parent_.take_locked({});

  const Target& target = parent_.set().parent();
  has_created_parent_ = !parent_.live().exists();
  if (has_created_parent_ && !claim.may_create_parent) co_return lock_failure("the set is gone");
  own_.renewed = wall_time();
  record->lock = own_;
  if (has_created_parent_) record->is_installed = claim.is_installed;
  renewed_at_ = session_.scheduler.now();
  Arena arena;
  Request request;
  if (has_created_parent_) {
    const JsonDocument empty =
        JsonDocument::parse(parent_.set().parent_with({}, "")).value_or(JsonDocument());
    request = {"POST", path_of(target.collection()), to_json(with_record(arena, empty.root(), *record))};
  } else {
    const Value version = parent_.live()["metadata"]["resourceVersion"];
    const Value body = with(arena, Value::empty_map(), {"metadata", "resourceVersion"}, version);
    request = {"PATCH", path_of(target.collection(), target.name), to_json(with_record(arena, body, *record)),
               kMergePatchType};
  }
  Answer<JsonDocument> written = co_await send(std::move(request));
  if (written) co_return parent_.take_locked(std::move(*written));
  Refusal refusal = std::move(written.error());
  using enum Refusal::Kind;
  if (refusal.kind == already_exists || (refusal.kind == not_found && !has_created_parent_))
    refusal.kind = conflict;
  is_parent_as_read_ = is_parent_as_read_ && refusal.kind != conflict;
  co_return tl::unexpected(std::move(refusal));
}

Task<Answer<SetRecord>> SetLock::wait_until_free(Clock::time_point deadline) {
  const Target& target = parent_.set().parent();
  SetRecord::Lock seen;
  Clock::time_point seen_at;
  while (true) {
    Result<SetRecord> record = SetRecord::of(parent_.live());
    if (!record) co_return lock_failure(record.error().message);
    if (!is_held_by_another()) co_return std::move(*record);
    is_parent_as_read_ = false;
    const SetRecord::Lock& lock = record->lock;
    const std::string held = "the lock is held by " + shortened(lock.holder, 500);
    const Clock::time_point now = session_.scheduler.now();
    if (lock.id != seen.id)
      session_.outcomes.report(target.finding(Severity::note, Rule::lock, held + "; waiting"));
    if (lock.id != seen.id || lock.renewed != seen.renewed) seen_at = now;
    seen = lock;
    if (now > seen_at + lock.duration) {
      session_.outcomes.report(
          target.finding(Severity::note, Rule::lock, "the lock has expired, and is taken over"));
      co_return std::move(*record);
    }
    if (now > deadline) co_return lock_failure(held + ", and the timeout has passed");
    session_.outcomes.report_progress({fmt::format("{} ({})", target.label(), held)}, 0, 1);
    co_await session_.client->sleep(kLockPollInterval);
    if (const Answer<bool> read = co_await parent_.read_again(); !read) co_return pass_on(read);
  }
}

Task<Answer<JsonDocument>> SetLock::send(Request request) {
  add_query(request.path, "fieldManager", "kfast-lock");
  request.is_for_lock = true;
  co_return parse_answer(co_await session_.client->send(std::move(request)));
}

Task<Answer<JsonDocument>> SetLock::patch(std::string body, bool must_finish) {
  const Target& target = parent_.set().parent();
  return send({.method = "PATCH",
               .path = path_of(target.collection(), target.name),
               .body = std::move(body),
               .content_type = kJsonPatchType,
               .must_finish = must_finish});
}

Task<> SetLock::keep_renewing() {
  for (Clock::time_point due = renewed_at_ + kRenewalInterval; !is_stopping_ && !session_.is_over();) {
    const Clock::time_point now = session_.scheduler.now();
    if (now < due) {
      co_await session_.client->sleep(due - now);
      continue;
    }
    own_.renewed = wall_time();
    const Answer<JsonDocument> renewed = co_await patch(renewal_patch(own_));
    due = now + (renewed ? kRenewalInterval : 1s);
    if (renewed) {
      renewed_at_ = now;
      session_.client->allow_writes_until(now + kWritesAfterRenewal);
      continue;
    }
    const bool has_lost = co_await is_lost();
    if (has_lost) {
      is_held_ = false;
      session_.client->give_up({"the lock of the set was lost, so this run has stopped writing"});
    } else if (session_.scheduler.now() > renewed_at_ + kLongestWithoutRenewal) {
      session_.client->give_up(
          refused("the lock of the set could not be renewed, so this run has stopped writing",
                  renewed.error(), &parent_.set().parent())
              .value());
    }
  }
}

Task<bool> SetLock::is_lost() {
  const Target& target = parent_.set().parent();
  const Answer<JsonDocument> live =
      co_await get_object(*session_.client, target.collection(), target.name, true);
  co_return live&& SetRecord::of(live->root()).value_or(SetRecord()).lock.id != own_.id;
}

Task<> SetLock::stop_renewing() {
  if (!renewing_) co_return;
  is_stopping_ = true;
  session_.scheduler.wake_sleepers();
  Task<> renewing = std::move(*renewing_);
  renewing_.reset();
  co_await std::move(renewing);
  session_.client->allow_writes_until(Clock::time_point::max());
}

Task<> SetLock::release(bool is_installed) {
  co_await stop_renewing();
  if (!std::exchange(is_held_, false)) co_return;
  const SetRecord record{is_installed, own_};
  const Answer<JsonDocument> released = co_await patch(release_patch(record), true);
  if (released || session_.is_over()) co_return;
  const Target& target = parent_.set().parent();
  // The parent may have been deleted, or a first copy of the request have gone through.
  if (released.error().status == 404 || (released.error().may_have_landed && released.error().status == 422))
    co_return;
  const bool has_lost = co_await is_lost();
  session_.outcomes.report(target.finding(
      has_lost ? Severity::error : Severity::warning, Rule::lock,
      has_lost ? "the lock was lost before the run ended, so another run may have changed the set"
               : "the lock could not be released, and will expire: " + reason_for(target, released.error())));
}

tl::unexpected<Error> lock_refused(const Refusal& refusal, const SetParent& parent) {
  // What kfast itself has found has no status, and nothing to mask.
  return refused("cannot lock the set", refusal, refusal.status == 0 ? nullptr : &parent.set().parent());
}

}  // namespace kfast
