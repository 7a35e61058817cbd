#include "ready/wait.h"

#include <algorithm>

#include "base/files.h"
#include "ready/judge.h"
#include "run/apply_changes.h"
#include "run/watch.h"
#include "value/json_writer.h"

namespace kfast::ready {
namespace {

using namespace std::chrono_literals;

constexpr auto kTick = 25ms;
constexpr auto kProgressInterval = 500ms;
constexpr auto kInspectionInterval = 2s;
constexpr auto kLikelyReadyGrace = 1500ms;
constexpr auto kSilenceGrace = 30s;
// The kubelet tries a failed pull or container again after ten seconds.
constexpr auto kDoomGrace = 15s;

bool is_claim(const Target& target) { return target.is("", "PersistentVolumeClaim"); }

}  // namespace

Result<> Wait::read_rules() {
  if (!options_.wait_ready) return {};
  for (const std::string& path : options_.ready_rules) {
    Result<std::string> text = read_file(path);
    if (!text) return fail("--ready-rules: {}", text.error().message);
    if (Result<> added = rules_.add_file(path, std::move(*text)); !added) return added;
  }
  for (const Target* target : session_.outcomes.open_targets()) {
    const Result<WaitPolicy> policy = wait_policy_of(*target->object, rules_);
    if (!policy) return pass_on(policy);
    if (!target->is_defined_again) add_with(*target, *policy);
  }
  return {};
}

void Wait::add(const Target& target) {
  const WaitPolicy by_kind{.rule = rules_.find(target.resource->group, target.resource->kind)};
  add_with(target,
           target.object == nullptr ? by_kind : wait_policy_of(*target.object, rules_).value_or(by_kind));
}

void Wait::add_with(const Target& target, const WaitPolicy& policy) {
  const Subject subject{.resource = target.resource,
                        .manifest = target.manifest,
                        .rule = policy.rule.get(),
                        .must_end = target.is_hook};
  awaited_.erase(target.object_index());
  if (!policy.waits) {
    skipped_.insert(target.object_index());
  } else if (needs_wait(subject)) {
    awaited_[target.object_index()] = {&target, subject, policy.rule};
  }
}

void Wait::note(const Target& target, Value object, Outcome::Action action) {
  const std::size_t index = target.object_index();
  const bool is_being_deleted = object["metadata"]["deletionTimestamp"].is_set();
  if (is_being_deleted && options_.wait_ready && target.object != nullptr && !skipped_.contains(index) &&
      !awaited_.contains(index))
    awaited_[index] = {&target, {.resource = target.resource, .manifest = target.manifest}};
  const auto found = awaited_.find(index);
  if (found == awaited_.end()) return;
  Awaited& awaited = found->second;
  const bool is_unchanged = action == Outcome::Action::unchanged;
  awaited.is_being_deleted = is_being_deleted;
  awaited.subject.baseline = baseline_of(object, is_unchanged                         ? Write::none
                                                 : action == Outcome::Action::created ? Write::created
                                                                                      : Write::changed);
  awaited.resource_version = object["metadata"]["resourceVersion"].text();
  awaited.verdict = Awaited().verdict;
  awaited.read_ready_at.reset();
  awaited.has_ended = false;
  // A Job that has completed may be cleaned up before the wait begins.
  const bool is_job = target.is("batch", "Job");
  const bool lacks_schema = target.is_custom() && !load_schema_at_hand(awaited);
  if (!is_job && (!is_unchanged || lacks_schema)) return;
  const Verdict verdict = judge(awaited.subject, object);
  if (verdict.state != State::ready || !verdict.warning.empty()) return;
  awaited.verdict = verdict;
  awaited.has_ended = is_job;
  if (!is_job) awaited.read_ready_at = session_.scheduler.now();
}

bool Wait::load_schema_at_hand(Awaited& awaited) {
  const Target& target = *awaited.target;
  if (target.object == nullptr || !session_.schemas.is_at_hand(target)) return false;
  const KindSchema* schema = session_.schemas.find(target);
  awaited.subject.schema = schema == nullptr ? nullptr : schema->root;
  return schema != nullptr;
}

Task<bool> Wait::run(const Targets& targets, const Targets& others) {
  if (!options_.wait_ready) co_return true;
  begin(targets, others);
  co_await load_schemas();
  unsettled_ = 0;
  for (Awaited* awaited : all_) {
    if (awaited->is_ready() && !awaited->settled_at) awaited->settled_at = start_;
    if (!awaited->settled_at) ++unsettled_;
  }
  if (unsettled_ > 0) co_await watch();
  const bool has_timed_out = !has_failure_ && !session_.is_over();
  if (has_timed_out) let_time_pass(true);
  co_await reporter_.tell_failures(all_, has_timed_out);
  co_return !session_.is_over() && std::ranges::all_of(all_, &Awaited::is_ready);
}

void Wait::begin(const Targets& targets, const Targets& others) {
  start_ = last_waiting_at_ = session_.scheduler.now();
  deadline_ = start_ + timeout_or_usual(options_.timeout);
  has_failure_ = false;
  all_.clear();
  std::set<std::size_t> known;
  for (const Targets* list : {&targets, &others}) {
    for (const Target* target : *list) {
      const auto found = awaited_.find(target->object_index());
      if (found == awaited_.end() || !known.insert(found->first).second) continue;
      Awaited& awaited = *all_.emplace_back(&found->second);
      if (const auto read_at = std::exchange(awaited.read_ready_at, {});
          read_at && start_ > *read_at + kFreshRead)
        awaited.verdict = Awaited().verdict;
    }
  }
}

void Wait::tell_readiness(const Targets& targets) const {
  if (!options_.wait_ready) return;
  for (const Target* target : targets) {
    const auto found = awaited_.find(target->object_index());
    reporter_.tell_readiness(*target, found == awaited_.end() ? nullptr : &found->second,
                             skipped_.contains(target->object_index()), start_);
  }
}

State Wait::state_of(const Target& target) const {
  if (skipped_.contains(target.object_index())) return State::silent;
  const auto found = awaited_.find(target.object_index());
  return found == awaited_.end() ? State::ready : found->second.verdict.state;
}

Task<> Wait::watch() {
  Targets targets;
  for (const Awaited* awaited : all_) {
    if (!awaited->has_ended && (!awaited->is_ready() || needs_wait(awaited->subject)))
      targets.push_back(awaited->target);
  }
  const auto entry_of = [this](const Target& target) -> Awaited& {
    return awaited_.at(target.object_index());
  };
  Watcher watcher{deadline_};
  watcher.on_state = [&](const Target& target, Value live, bool is_gone) {
    see(entry_of(target), live, is_gone);
  };
  watcher.on_refusal = [&](const Target& target, const Refusal& refusal) {
    entry_of(target).is_gone = true;
    take(entry_of(target), failed("it cannot be read: " + refusal.message));
  };
  // What is ready stays watched, since it may fail again while others are awaited.
  watcher.is_settled = [&](const Target& target) {
    const Awaited& awaited = entry_of(target);
    return has_failure_ || unsettled_ == 0 || awaited.is_gone ||
           (awaited.settled_at && (awaited.has_ended || !awaited.is_ready()));
  };
  std::vector<Task<>> tasks;
  tasks.push_back(watch_targets(session_, targets, watcher));
  tasks.push_back(keep_time());
  tasks.push_back(keep_inspecting());
  co_await all_of(std::move(tasks));
  co_await all_of(std::exchange(searches_, {}));
}

// A custom kind's schema tells what status to expect.
Task<> Wait::load_schemas() {
  for (Awaited* awaited : all_) {
    const Target& target = *awaited->target;
    if (!target.is_custom() || target.object == nullptr || awaited->settled_at) continue;
    co_await session_.schemas.load(target);
    const bool has_schema = load_schema_at_hand(*awaited);
    if (!needs_wait(awaited->subject) && !awaited->is_being_deleted) awaited->verdict = {};
    if (const std::string_view failure = session_.schemas.failure_of(target);
        !has_schema && !failure.empty()) {
      session_.outcomes.report(target.finding(
          Severity::warning, kfast::Rule::not_checked,
          fmt::format("an empty status may pass for ready, since its schema could not be downloaded: {}",
                      failure)));
    }
  }
}

bool Wait::is_over() const {
  return unsettled_ == 0 || has_failure_ || session_.is_over() || session_.scheduler.now() >= deadline_;
}

void Wait::see(Awaited& awaited, Value live, bool is_gone) {
  const Target& target = *awaited.target;
  if (is_gone) {
    awaited.is_gone = true;
    awaited.live.reset();
    if (!live.exists() && target.is("batch", "Job")) return searches_.push_back(find_end_of(awaited));
    return take(awaited, judge_deleted(awaited.subject, live));
  }
  Verdict verdict = judge(awaited.subject, live);
  awaited.has_ended =
      target.is("batch", "Job") || (target.is("", "Pod") && live["status"]["phase"].text() == "Succeeded");
  if (verdict.state != State::ready && (has_pods(*target.resource) || is_claim(target)))
    awaited.live =
        std::make_shared<JsonDocument>(JsonDocument::parse(to_json(live)).value_or(JsonDocument()));
  take(awaited, std::move(verdict));
}

Task<> Wait::find_end_of(Awaited& job) {
  Arena arena;
  const Value last = co_await inspector_.last_state_of(arena, *job.target, job.resource_version);
  std::vector<Value> events;
  if (!last.exists()) events = co_await inspector_.events_of(arena, *job.target);
  take(job, judge_deleted(job.subject, last, events));
}

void Wait::take(Awaited& awaited, Verdict verdict) {
  if (awaited.settled_at) {
    if (!awaited.is_ready() || (verdict.state != State::waiting && verdict.state != State::failed)) return;
    awaited.settled_at.reset();
    ++unsettled_;
  }
  const Clock::time_point now = session_.scheduler.now();
  if (verdict.state != awaited.verdict.state) awaited.state_since = now;
  if (verdict.reason != awaited.verdict.reason) awaited.changed_at = now;
  awaited.verdict = std::move(verdict);
  const bool has_failed = awaited.verdict.state == State::failed;
  has_failure_ = has_failure_ || (has_failed && !options_.no_fail_fast);
  const bool is_final = !options_.no_fail_fast || awaited.is_gone || awaited.target->runs_to_an_end();
  if (!awaited.is_ready() && !(has_failed && is_final)) return;
  awaited.settled_at = now;
  --unsettled_;
  if (!awaited.is_ready()) return;
  awaited.live.reset();
  awaited.diagnosis = {};
  awaited.doomed_since.reset();
  reporter_.tell_warning(awaited);
}

Task<> Wait::keep_time() {
  for (Clock::time_point tell_at = session_.scheduler.now() + 4 * kTick; !is_over();) {
    co_await session_.client->sleep(kTick);
    if (is_over() || session_.scheduler.now() < tell_at) continue;
    let_time_pass(false);
    if (!is_over()) reporter_.tell_progress(all_);
    tell_at = session_.scheduler.now() + kProgressInterval;
  }
}

void Wait::let_time_pass(bool is_time_up) {
  const Clock::time_point now = session_.scheduler.now();
  // An operator that is still starting cannot have written a status yet.
  if (std::ranges::any_of(all_, [](const Awaited* one) { return one->verdict.state == State::waiting; }))
    last_waiting_at_ = now;
  for (Awaited* awaited : all_) {
    const Verdict& verdict = awaited->verdict;
    if (verdict.state == State::likely_ready &&
        (is_time_up || now >= awaited->state_since + kLikelyReadyGrace)) {
      take(*awaited, Verdict());
    } else if (verdict.state == State::silent &&
               now >= std::max(awaited->state_since, last_waiting_at_) + kSilenceGrace) {
      take(*awaited, ready_with_warning("taken for ready, although " + verdict.reason));
    }
  }
}

Task<> Wait::keep_inspecting() {
  constexpr std::size_t kMostAtOnce = 8;
  Clock::time_point due = session_.scheduler.now() + 8 * kTick;
  while (!is_over()) {
    co_await session_.client->sleep(kTick);
    const Clock::time_point start = session_.scheduler.now();
    if (start < due) continue;
    const auto inspect_one = [this](std::size_t i) { return inspect(*all_[i]); };
    co_await for_each_index(all_.size(), kMostAtOnce, inspect_one);
    // With many workloads it must not keep the server busy.
    due = start + std::max<Clock::duration>(kInspectionInterval, 4 * (session_.scheduler.now() - start));
  }
}

Task<> Wait::inspect(Awaited& awaited) {
  const std::shared_ptr<const JsonDocument> live = awaited.live;
  if (!live || awaited.settled_at || is_over()) co_return;
  if (is_claim(*awaited.target)) {
    awaited.subject.binds_at_first_pod =
        co_await inspector_.binds_at_first_pod(*awaited.target, live->root());
    if (awaited.live) take(awaited, judge(awaited.subject, awaited.live->root()));
    co_return;
  }
  Diagnosis diagnosis = co_await inspector_.diagnose_workload(*awaited.target, live->root(), false);
  if (awaited.settled_at || session_.is_over()) co_return;
  const Clock::time_point now = session_.scheduler.now();
  const std::string before = awaited.explanation();
  awaited.diagnosis = std::move(diagnosis);
  if (awaited.explanation() != before) awaited.changed_at = now;
  awaited.doomed_since =
      awaited.diagnosis.is_doomed ? awaited.doomed_since.value_or(now) : std::optional<Clock::time_point>();
  if (!options_.no_fail_fast && awaited.doomed_since && now >= *awaited.doomed_since + kDoomGrace)
    take(awaited, failed(awaited.verdict.reason));
}

}  // namespace kfast::ready
