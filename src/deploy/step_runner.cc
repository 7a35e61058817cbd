#include "deploy/step_runner.h"

#include "review/review.h"
#include "run/apply_changes.h"
#include "run/cluster_source.h"

namespace kfast {

StepRunner::StepRunner(const DeployContext& context)
    : context_(context),
      session_(context.session),
      wait_(session_, context.options),
      journal_(session_),
      hooks_(context, wait_),
      replacer_(context.replacer({.on_created = std::bind_front(&StepRunner::note, this)})),
      input_hooks_(session_.outcomes.open_targets()) {
  std::erase_if(input_hooks_, [](const Target* target) { return !target->is_hook; });
}

void StepRunner::note(const Target& target, Value object, Outcome::Action action) {
  context_.surveyor.note(target, object);
  wait_.note(target, object, action);
  target.is_hook ? hooks_.note(target, object) : journal_.note(target, object, action);
}

Task<bool> StepRunner::run(std::span<const Step> steps, std::optional<Reads> reads) {
  reads_ = std::move(reads);
  Targets members;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[i];
    const bool ends_phase = i + 1 == steps.size() || steps[i + 1].phase != step.phase;
    if (i == 0 || steps[i - 1].phase != step.phase || steps[i - 1].wave != step.wave)
      context_.on_phase(review::title_of_step(word_for(step.phase), step.wave));
    const std::size_t errors = session_.outcomes.error_count();
    const Targets watched = ends_phase && step.phase == Phase::apply ? members : Targets();
    const bool has_succeeded = co_await run_step(step, watched);
    if (!has_succeeded) co_return false;
    std::ranges::remove_copy_if(step.targets, std::back_inserter(members), &Target::is_hook);
    if (ends_phase) co_await hooks_.clean_up(false);
    if (session_.outcomes.error_count() > errors || session_.is_over()) co_return false;
  }
  co_return true;
}

Task<bool> StepRunner::run_hooks(Phase phase) {
  const Schedule schedule = schedule_of(input_hooks_, {&phase, 1});
  const bool has_succeeded = co_await run(schedule.steps);
  if (!has_succeeded) session_.outcomes.give_up_queued();
  co_await clean_up();
  co_return has_succeeded;
}

Task<bool> StepRunner::run_step(const Step& step, const Targets& earlier_members) {
  const std::size_t errors = session_.outcomes.error_count();
  const Targets prerequisites = latest_runs_of(step.prerequisites);
  const bool may_start = co_await await(prerequisites, {});
  if (!may_start) co_return false;
  Targets hooks;
  Targets targets;
  std::ranges::partition_copy(step.targets, std::back_inserter(hooks), std::back_inserter(targets),
                              &Target::is_hook);
  session_.outcomes.queue(targets);
  if (!hooks.empty()) {
    for (const Target* hook : hooks) journal_.note_hook_run(*hook);
    const Targets runs = co_await hooks_.begin(hooks);
    if (session_.outcomes.error_count() > errors) co_return false;
    for (const Target* run : runs) wait_.add(*run);
    targets = latest_runs_of(step.targets);
  }
  const bool is_written = co_await write(targets);
  if (!is_written) co_return false;
  const Targets awaited = latest_runs_of(step.awaited);
  const bool are_ready = co_await await(awaited, earlier_members);
  wait_.tell_readiness(awaited);
  co_return are_ready;
}

Task<bool> StepRunner::await(const Targets& targets, const Targets& others) {
  if (targets.empty()) co_return true;
  co_return co_await wait_.run(targets, others);
}

Targets StepRunner::latest_runs_of(const Targets& targets) const {
  Targets runs;
  for (const Target* target : targets) {
    if (const Target* run = hooks_.latest_run_of(target)) runs.push_back(run);
  }
  return runs;
}

Task<bool> StepRunner::write(const Targets& targets) {
  const std::size_t errors = session_.outcomes.error_count();
  session_.outcomes.queue(targets);
  ClusterSource cluster(session_);
  ApplyChanges changes(session_, cluster, context_.sink, context_.settings, ApplyChanges::Reads::required,
                       {std::bind_front(&StepRunner::note, this)});
  const std::optional<Reads> reads = std::exchange(reads_, {});
  const bool has_fresh_reads = reads && session_.scheduler.now() < reads->asked_at + kFreshRead / 2;
  const Graph graph = graph_for_apply(targets);
  Targets unread;
  for (const Target* target : graph.targets()) {
    if (session_.outcomes.is_done(*target)) continue;
    if (const std::optional<Value> live = has_fresh_reads ? reads->of(*target) : std::nullopt) {
      changes.take_read(*target, *live, reads->asked_at);
    } else {
      unread.push_back(target);
    }
  }
  Task<> reading = changes.read_ahead(std::move(unread));
  co_await execute(session_, graph, changes, context_.sink, &replacer_, OnFailure::stop);
  co_await std::move(reading);
  co_return session_.outcomes.error_count() == errors && !session_.is_over();
}

}  // namespace kfast
