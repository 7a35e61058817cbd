#include "run/apply_changes.h"

#include <algorithm>

#include "run/advice.h"
#include "run/cluster_admission.h"
#include "value/edit.h"

namespace kfast {
namespace {

// Enough for one LIST to serve them all.
bool is_large(const Targets& group) { return group.size() >= 4; }

}  // namespace

ApplyChanges::ApplyChanges(Session& session, LiveSource& source, const Sink& sink,
                           const PlanSettings& settings, Reads reads, Hooks hooks)
    : session_(session),
      source_(source),
      sink_(sink),
      settings_(settings),
      reads_(reads),
      hooks_(std::move(hooks)),
      entries_(session.targets.size()),
      has_read_(session.scheduler) {}

Task<> ApplyChanges::read_ahead(Targets targets) {  // NOLINT(performance-unnecessary-value-param)
  if (reads_ == Reads::none || targets.empty()) co_return;
  if (admission_ != nullptr || is_local(*targets[0])) session_.schemas.prefetch();
  groups_ = group_by_collection(targets);
  for (const Targets& group : groups_) {
    for (const Target* target : group)
      entries_[target->index] = {.state = Entry::State::being_read, .group = &group};
  }
  // The largest answers first, so that planning them overlaps with the server's work on the rest.
  std::vector<std::vector<const Targets*>> resources = group_by_resource(groups_);
  std::stable_partition(resources.begin(), resources.end(), [](const std::vector<const Targets*>& groups) {
    return is_large(*groups[0]) && groups[0]->front()->makes_pods();
  });
  std::vector<Task<>> reads;
  reads.reserve(resources.size());
  for (const std::vector<const Targets*>& groups : resources) reads.push_back(read_resource(groups));
  co_await all_of(std::move(reads));
}

Task<> ApplyChanges::read_resource(std::span<const Targets* const> groups) {
  std::vector<Targets> rest;
  rest.reserve(groups.size());
  for (const Targets* group : groups) rest.push_back(*group);
  if (source_.reads_across(groups)) {
    if (const Target* crd = rest[0][0]->crd) co_await until_read(*crd);
    Targets all;
    for (const Targets& group : rest) all.insert(all.end(), group.begin(), group.end());
    const LiveSource::Filter may_exist = [this](const Target& target) {
      return target.own_namespace == nullptr || !entries_[target.own_namespace->index].is_absent;
    };
    const std::function from_source = [&](const LiveSource::Handler& handler) {
      return source_.read_across(groups, handler, may_exist);
    };
    co_await read_with(all, from_source);
    const auto is_unanswered = [this](const Target* one) {
      return entries_[one->index].answered_at == Clock::time_point();
    };
    for (Targets& group : rest) std::erase_if(group, std::not_fn(is_unanswered));
    std::erase_if(all, is_unanswered);
    end_read(all);
  }
  std::vector<Task<>> reads;
  for (const Targets& group : rest) {
    if (!group.empty()) reads.push_back(read_group(group));
  }
  co_await all_of(std::move(reads));
}

void ApplyChanges::take_read(const Target& target, Value live, Clock::time_point asked_at) {
  Entry& entry = entries_[target.index];
  entry = {.state = Entry::State::read,
           .is_absent = !live.exists(),
           .asked_at = asked_at,
           .answered_at = asked_at};
  if (entry.is_absent) return;
  if (hooks_.on_seen) hooks_.on_seen(target, live, Outcome::Action::unchanged);
  entry.change = std::make_unique<Change>(plan(target, live));
}

Task<> ApplyChanges::check(Targets targets, ClusterAdmission& admission) {
  admission_ = &admission;
  Task<> preparing = admission.prepare();
  co_await read_ahead(targets);
  co_await std::move(preparing);
  for (const Target* target : targets) {
    if (session_.is_over()) break;
    Answer<Change> change = co_await finish_plan(*target);
    if (!change) {
      session_.outcomes.fail(*target, change.error());
      continue;
    }
    if (const auto charge = std::exchange(change->charge, nullptr);
        charge && target->first_definition == nullptr) {
      for (Finding& finding : admission.charge(*target, *charge)) {
        if (settings_.ignored.covers(finding, target->object)) continue;
        if (finding.severity == Severity::error) change->expected = Outcome::Action::failed;
        change->findings.push_back(std::move(finding));
      }
    }
    session_.outcomes.add(*target, std::exchange(change->findings, {}));
    if (change->expected == Outcome::Action::failed) session_.outcomes.conclude(*target, change->expected);
    entries_[target->index].change = std::make_unique<Change>(std::move(*change));
  }
  // From now on it is the server's turn to judge.
  admission_ = nullptr;
}

// Nothing exists in a Namespace, or of a kind, that the run is about to create. To learn that first costs a
// round trip, which is worth it only if it can save many requests, or if the schema depends on it.
Task<> ApplyChanges::read_group(const Targets& group) {
  const bool reads_at_once = is_large(group) && group[0]->crd == nullptr;
  if (reads_at_once) co_await read(group);
  bool cannot_exist = false;
  for (const Target* needed : {group[0]->own_namespace, group[0]->crd}) {
    if (needed == nullptr) continue;
    co_await until_read(*needed);
    cannot_exist = cannot_exist || entries_[needed->index].is_absent;
  }
  if (cannot_exist) {
    for (const Target* target : group) {
      Entry& entry = entries_[target->index];
      entry = {.is_absent = true, .asked_at = session_.scheduler.now(), .group = entry.group};
    }
  } else if (!reads_at_once) {
    co_await read(group);
  }
  end_read(group);
}

Task<> ApplyChanges::read(const Targets& targets) {
  const std::function from_source = [&](const LiveSource::Handler& handler) {
    return source_.read(targets, handler);
  };
  co_await read_with(targets, from_source);
}

Task<> ApplyChanges::read_with(const Targets& targets,
                               const std::function<Task<>(const LiveSource::Handler&)>& from_source) {
  for (const Target* target : targets) {
    Entry& entry = entries_[target->index];
    entry.state = Entry::State::being_read;
    entry.asked_at = session_.scheduler.now();
    entry.change.reset();
    entry.refusal.reset();
  }
  Arena arena;
  std::vector<std::pair<const Target*, Value>> unplanned;
  const auto plan_now = [this](const Target& target, Value live) {
    entries_[target.index].change = std::make_unique<Change>(plan(target, live));
  };
  const LiveSource::Handler handler = [&](const Target& target, const Answer<Value>& live) {
    Entry& entry = entries_[target.index];
    entry.answered_at = session_.scheduler.now();
    entry.is_absent = live && !live->exists();
    if (!live && (reads_ == Reads::required || live.error().kind != Refusal::Kind::forbidden))
      entry.refusal = std::make_unique<Refusal>(live.error());
    if (!live || entry.is_absent) return;
    if (hooks_.on_seen) hooks_.on_seen(target, *live, Outcome::Action::unchanged);
    session_.schemas.prefetch();
    if (session_.schemas.is_at_hand(target) && (admission_ == nullptr || admission_->is_prepared()))
      return plan_now(target, *live);
    unplanned.emplace_back(&target, deep_copy(arena, *live));
  };
  co_await from_source(handler);
  if (admission_ != nullptr && !unplanned.empty()) co_await admission_->until_prepared();
  for (const auto& waiting : unplanned) {
    co_await session_.schemas.load(*waiting.first);
    if (!session_.is_over()) plan_now(*waiting.first, waiting.second);
  }
}

void ApplyChanges::end_read(const Targets& targets) {
  for (const Target* target : targets) entries_[target->index].state = Entry::State::read;
  has_read_.notify_all();
}

Task<> ApplyChanges::until_read(const Target& target) {
  while (entries_[target.index].state == Entry::State::being_read) co_await has_read_.wait();
}

// A write needs no fresh read: the server refuses it if the object is not as it was.
bool ApplyChanges::is_outdated(const Target& target) const {
  const Entry& entry = entries_[target.index];
  return entry.state == Entry::State::read &&
         (session_.log.has_touched_since(target, entry.asked_at) || is_too_old(entry));
}

bool ApplyChanges::is_too_old(const Entry& entry) const {
  return entry.change && entry.change->action == Change::Action::nothing &&
         session_.scheduler.now() > entry.answered_at + kFreshRead;
}

// Fewer go at once if the first answers of a read are old before the last have come.
Task<> ApplyChanges::read_again(const Target& target) {
  const Entry& entry = entries_[target.index];
  const Targets alone(1, &target);
  const Targets targets = entry.state == Entry::State::unread ? alone : outdated_with(target);
  const Clock::time_point start = session_.scheduler.now();
  co_await read(targets);
  if (targets.size() > 1 && session_.scheduler.now() > start + kFreshRead / 2)
    most_read_again_ = std::max<std::size_t>(targets.size() / 4, 1);
  end_read(targets);
  if (!is_too_old(entry)) co_return;
  co_await read(alone);
  end_read(alone);
}

// Its neighbours' turn is near, and one LIST serves them all.
Targets ApplyChanges::outdated_with(const Target& target) const {
  Targets outdated = {&target};
  const Targets* group = entries_[target.index].group;
  if (group == nullptr) return outdated;
  for (auto next = std::ranges::find(*group, &target) + 1;
       next != group->end() && outdated.size() < most_read_again_; ++next) {
    if (is_outdated(**next)) outdated.push_back(*next);
  }
  return outdated;
}

Task<Answer<Change>> ApplyChanges::take(const Target& target, History& history) {
  // Two conflicts in a row are most likely a controller that keeps writing the status.
  constexpr int kConflictsOverStatus = 2;
  Entry& entry = entries_[target.index];
  if (entry.state == Entry::State::being_read) co_await until_read(target);
  entry.ignores_status = history.conflicts >= kConflictsOverStatus;
  if (reads_ != Reads::none && (entry.state == Entry::State::unread || is_outdated(target)))
    co_await read_again(target);
  if (entry.refusal) history.tried_at = entry.asked_at;
  entry.state = Entry::State::unread;
  co_return co_await finish_plan(target);
}

Task<Answer<Change>> ApplyChanges::finish_plan(const Target& target) {
  Entry& entry = entries_[target.index];
  if (const auto refusal = std::move(entry.refusal)) co_return tl::unexpected(*refusal);
  if (!entry.change && (admission_ != nullptr || is_local(target))) co_await session_.schemas.load(target);
  if (session_.is_over()) co_return tl::unexpected(Refusal{.kind = Refusal::Kind::abandoned});
  const std::unique_ptr<Change> planned = std::move(entry.change);
  Change change = planned ? std::move(*planned) : plan(target, {});
  if (std::exchange(change.needs_replacement, false)) {
    change.findings.push_back(co_await hooks_.review_replacement(target));
    if (change.findings.back().severity == Severity::error) change.expected = Outcome::Action::failed;
  }
  co_return change;
}

bool ApplyChanges::is_local(const Target& target) const {
  const auto is_lacking = [&](const Target* needed) {
    return needed != nullptr && (entries_[needed->index].is_absent || entries_[needed->index].changes_schema);
  };
  return sink_.is_local(target, is_lacking(target.own_namespace) || is_lacking(target.crd));
}

Change ApplyChanges::plan(const Target& target, Value live) {
  Entry& entry = entries_[target.index];
  PlanInput input{.live = live, .release = session_.release, .is_local = is_local(target)};
  input.is_checked = input.is_local || admission_ != nullptr;
  if (admission_ != nullptr) {
    input.admission = &admission_->chain();
    input.stage = admission_->stage_of(target);
  }
  if (input.is_checked || live.exists()) input.schema = session_.schemas.find(target);
  input.meets_new_schema =
      input.is_checked && target.crd != nullptr && entries_[target.crd->index].changes_schema;
  input.ignores_status = entry.ignores_status;
  Change change = plan_change(target, input, settings_);
  entry.changes_schema = change.changes_schema;
  if (change.expected == Outcome::Action::created && !entry.is_absent)
    change.expected = Outcome::Action::applied;
  if (!input.is_checked || input.schema != nullptr || change.action == Change::Action::nothing) return change;

  const std::string_view failure = session_.schemas.failure_of(target);
  const Severity severity =
      failure.empty() || settings_.leniency.others != Validation::strict ? Severity::note : Severity::error;
  change.findings.push_back(target.finding(
      severity, Rule::not_checked,
      failure.empty() ? "not checked: the server publishes no schema for this kind"
                      : fmt::format("not checked: its schema could not be downloaded: {}", failure)));
  if (severity == Severity::error) change.expected = Outcome::Action::failed;
  return change;
}

void ApplyChanges::accept(const Target& target, const Receipt& receipt) {
  if (hooks_.on_seen && sink_.writes() && receipt.answer.root().exists())
    hooks_.on_seen(target, receipt.answer.root(), receipt.action);
}

Task<> ApplyChanges::give_up(const Target& target, const Refusal& refusal) {
  using enum Refusal::Kind;
  if (refusal.kind == abandoned) co_return;
  Finding finding = finding_for(target, refusal);
  if (refusal.kind == not_served && target.crd != nullptr && !session_.log.written_at(target.crd)) {
    finding = target.finding(Severity::error, Rule::unfinished,
                             fmt::format("it needs {}, which has not been applied", target.crd->label()),
                             "correct that first");
  } else if (refusal.kind == field_conflict) {
    finding.hint = settings_.is_server_side ? "take these fields with --force-conflicts, or leave them out"
                                            : "--overwrite=false forbids taking them";
  } else if (refusal.kind == unknown_field || refusal.kind == undecodable) {
    co_await session_.schemas.load(target);
    const Leniency only_its_sort = refusal.kind == unknown_field
                                       ? Leniency{Validation::strict, Validation::ignore}
                                       : Leniency{Validation::ignore, Validation::strict};
    if (const KindSchema* schema = session_.schemas.find(target)) {
      const Judge judge(*target.resource, *schema, session_.release);
      pin_down(finding, refusal, judge.check_decoding(*target.object, only_its_sort));
    }
  }
  session_.outcomes.fail(target, std::move(finding));
}

}  // namespace kfast
