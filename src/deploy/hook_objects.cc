#include "deploy/hook_objects.h"

#include "base/random.h"
#include "plan/applyset.h"
#include "run/advice.h"
#include "value/edit.h"

namespace kfast {

Task<Answer<std::string>> list_runs_to_delete(Session& session, const Target& hook, std::string_view set_id,
                                              const std::function<void(Value)>& on_run) {
  if (!deletes_earlier_runs(hook) || !hook.resource->is_served) co_return std::string();
  Listing listing{.collection = hook.collection(), .label_selector = fmt::format("{}={}", kHookOf, set_id)};
  listing.on_object = [&](Value live) {
    if (live["metadata"]["generateName"] == hook.manifest["metadata"]["generateName"]) on_run(live);
  };
  const Situation situation = session.log.situation_of(&hook);
  co_return co_await session.list(listing, situation);
}

Task<Targets> HookObjects::begin(const Targets& hooks) {
  Session& session = context_.session;
  const std::size_t errors = session.outcomes.error_count();
  std::vector<std::vector<PruneCandidate>> old(hooks.size());
  std::vector<HookStart> starts(hooks.size());
  const auto find_one = [&](std::size_t i) { return find_old_objects(*hooks[i], old[i], starts[i]); };
  co_await for_each_index(hooks.size(), session.concurrency(), find_one);

  std::vector<PruneCandidate> going;
  context_.surveyor.forget_surveys();
  for (std::size_t i = 0; i < hooks.size(); ++i) {
    co_await context_.surveyor.rule_on_candidates(old[i], context_.guard_rules(GuardRules::Purpose::replace));
    for (PruneCandidate& one : old[i]) {
      if (one.ruling.allows()) {
        going.push_back(std::move(one));
      } else if (!has_generated_name(*hooks[i])) {
        session.outcomes.report(spared_hook(*hooks[i], one.ruling));
      }
    }
  }
  if (session.outcomes.error_count() == errors) co_await remove(std::move(going));
  Targets runs;
  if (session.outcomes.error_count() > errors || session.is_over()) co_return runs;
  for (std::size_t i = 0; i < hooks.size(); ++i) {
    latest_runs_[hooks[i]] = nullptr;
    if (starts[i] == HookStart::leave) continue;
    Value manifest = hooks[i]->manifest;
    // Named here and not by the server, so that a create that is sent twice makes one object.
    if (has_generated_name(*hooks[i])) {
      const std::string name = generated_name(manifest, random_name(5));
      manifest = with(session.arena, manifest, {"metadata", "name"},
                      Value::of_string(session.arena.copy(std::string_view(name))));
    }
    const Target& run = session.add_turn(*hooks[i], manifest);
    runs_[run.index] = {&run};
    runs.push_back(latest_runs_[hooks[i]] = &run);
  }
  co_return runs;
}

PruneCandidate HookObjects::candidate_for(const Target& hook, Value live) const {
  PruneCandidate candidate = PruneCandidate::of(*hook.resource, live);
  candidate.object = summary_of_hook(hook, live, context_.settings.manager);
  return candidate;
}

Task<> HookObjects::find_old_objects(const Target& hook, std::vector<PruneCandidate>& old, HookStart& start) {
  Session& session = context_.session;
  if (has_generated_name(hook)) co_return co_await find_earlier_runs(hook, old);
  // An earlier hook may just have given the user this right.
  const Situation situation = session.log.situation_of(&hook);
  const Answer<JsonDocument> live = co_await session.get(hook.collection(), hook.name, situation);
  if (!live) {
    if (!session.is_over()) session.outcomes.report(finding_for(hook, live.error()));
    co_return;
  }
  start = start_of_hook(hook, live->root(), context_.settings);
  if (start != HookStart::recreate) co_return;
  old.push_back(candidate_for(hook, live->root()));
  has_active_pods_ = has_active_pods_ || (*live)["status"]["active"].integer() > 0;
}

Task<> HookObjects::find_earlier_runs(const Target& hook, std::vector<PruneCandidate>& old) {
  const std::function<void(Value)> on_run = [&](Value live) {
    const std::string_view uid = live["metadata"]["uid"].text();
    const auto is_it = [&](const auto& entry) { return entry.second.uid == uid; };
    if (std::ranges::any_of(runs_, is_it)) return;
    old.push_back(candidate_for(hook, live));
    has_active_pods_ = has_active_pods_ || live["status"]["active"].integer() > 0;
  };
  const Answer<std::string> listed =
      co_await list_runs_to_delete(context_.session, hook, context_.settings.set_id, on_run);
  if (!listed && !context_.session.is_over())
    context_.session.outcomes.report(finding_for(hook, listed.error()));
}

Task<> HookObjects::remove(std::vector<PruneCandidate> objects) {
  Remover::Options options = context_.removal();
  options.follows_marks = false;
  // Two runs of a migration must not overlap.
  if (std::exchange(has_active_pods_, false)) options.deletion.cascade = Deletion::Cascade::foreground;
  Remover remover(context_.session, context_.sink, options);
  const Result<> removed = co_await remover.remove(std::move(objects));
  if (removed) {
    co_await remover.wait_until_gone();
  } else {
    context_.session.outcomes.report({.message = removed.error().message, .rule = id_of(Rule::hook)});
  }
}

const Target* HookObjects::latest_run_of(const Target* target) const {
  const auto found = latest_runs_.find(target);
  return found == latest_runs_.end() ? target : found->second;
}

void HookObjects::note(const Target& run, Value object) {
  if (const auto found = runs_.find(run.index); found != runs_.end())
    found->second.uid = object["metadata"]["uid"].text();
}

bool HookObjects::is_to_go(const Run& run) const {
  const Target& hook = *run.target;
  const OrderMarks marks = marks_of(hook);
  if (run.uid.empty() || !may_be_deleted_as_hook(hook)) return false;
  const bool was_awaited = hook.runs_to_an_end() || marks.is_from_argo;
  const ready::State state = was_awaited ? wait_.state_of(hook) : ready::State::ready;
  if (context_.session.outcomes.is(&hook, Outcome::Action::failed) || state == ready::State::silent)
    return false;
  return state == ready::State::ready ? marks.is_deleted_on_success : marks.is_deleted_on_failure;
}

Task<> HookObjects::clean_up(bool is_run_over) {
  Session& session = context_.session;
  std::vector<Run*> due;
  bool is_one_running = false;
  for (auto& [index, run] : runs_) {
    const Target& hook = *run.target;
    if (run.is_settled || (!is_run_over && marks_of(hook).is_from_argo)) continue;
    run.is_settled = true;
    const ready::State state = wait_.state_of(hook);
    if (is_to_go(run)) {
      due.push_back(&run);
    } else if (hook.runs_to_an_end() && !run.uid.empty()) {
      is_one_running = is_one_running || (state != ready::State::ready && state != ready::State::failed);
    }
  }
  if (is_one_running) std::erase_if(due, [](const Run* run) { return !run->target->runs_to_an_end(); });

  std::map<std::string, PruneCandidate> found;  // By UID, since one object may serve several runs.
  const auto read_one = [&](std::size_t i) -> Task<> {
    const Target& hook = *due[i]->target;
    const Answer<JsonDocument> live = co_await session.get(hook.collection(), hook.name);
    if (!live && !session.is_over()) session.outcomes.report(finding_for(hook, live.error()));
    if (live && (*live)["metadata"]["uid"].text() == due[i]->uid)
      found.try_emplace(due[i]->uid, candidate_for(hook, live->root()));
  };
  co_await for_each_index(due.size(), session.concurrency(), read_one);
  std::vector<PruneCandidate> going;
  for (const Run* run : due) {
    if (auto node = found.extract(run->uid)) going.push_back(std::move(node.mapped()));
  }
  context_.surveyor.forget_surveys();
  co_await context_.surveyor.rule_on_candidates(going, context_.guard_rules(GuardRules::Purpose::delete_set));
  std::set<std::string> spared;
  for (const PruneCandidate& one : going) {
    if (one.ruling.allows()) continue;
    spared.insert(one.object.uid);
    session.outcomes.report(one.spared("deleted"));
  }
  std::erase_if(going, [](const PruneCandidate& one) { return !one.ruling.allows(); });
  for (Run* run : due) run->is_deleted = !spared.contains(run->uid);
  co_await remove(std::move(going));
}

Targets HookObjects::with_lasting_effects() const {
  Targets lasting;
  for (const auto& [index, run] : runs_) {
    const bool is_written =
        !run.uid.empty() && !context_.session.outcomes.is(run.target, Outcome::Action::unchanged);
    if (is_written && (run.target->runs_to_an_end() || !run.is_deleted)) lasting.push_back(run.target);
  }
  return lasting;
}

}  // namespace kfast
