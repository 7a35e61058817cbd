#include "verbs/deploy.h"

#include "deploy/rollback.h"
#include "run/write_sink.h"
#include "validate/newer_release.h"
#include "verbs/apply_steps.h"
#include "verbs/deploy_rights.h"
#include "verbs/deploy_trials.h"

namespace kfast {
namespace {

Outcome::Action outcome_for(review::Action action) {
  return action == review::Action::create      ? Outcome::Action::created
         : action == review::Action::unchanged ? Outcome::Action::unchanged
                                               : Outcome::Action::configured;
}

class DeploySteps {
 public:
  DeploySteps(Session& session, const DeployOptions& options, PlanSettings settings,
              const DeployObserver& observer)
      : session_(session),
        options_(options),
        settings_(std::move(settings)),
        observer_(observer),
        sink_(session, write_options(options)),
        surveyor_(session),
        context_{session, options, settings_, write_options(options), sink_, surveyor_, observer.on_phase},
        pruner_(session, options, surveyor_, sink_,
                {.parent_namespace = session.default_namespace(),
                 .guard = options.guard_rules(),
                 .is_release = true,
                 .may_lack_rights = true}),
        rights_(session),
        runner_(context_) {}

  Task<Result<>> run() {
    session_.outcomes.hold_back();
    Task<> reviewing = rights_.begin();
    Result<> outcome = runner_.wait().read_rules();
    if (outcome) outcome = co_await pruner_.open();
    co_await std::move(reviewing);
    settings_.set_id = pruner_.set_id();
    if (outcome && options_.dry_run != DryRun::none) {
      outcome = co_await preview();
    } else if (outcome) {
      SetLock lock(session_, pruner_.parent());
      outcome = co_await check_and_lock(lock);
      if (outcome) outcome = co_await write(lock);
      co_await lock.release(is_installed_);
    }
    co_await session_.schemas.finish();
    co_return outcome;
  }

  DeployResult result = DeployResult::refused;

 private:
  Task<Result<>> check() {
    review_ = {};
    ClusterPlan& plan = plan_.emplace(
        session_, ClusterPlan::Options{options_, settings_, options_.will_run, true}, surveyor_, pruner_);
    const Result<> planned = co_await plan.make(review_);
    if (session_.is_over()) co_return fail("nothing was deployed");
    review_.is_complete = planned.has_value();
    if (!review_.objects.empty()) {
      add_needed_rights(plan, review_, pruner_, options_.server_side, rights_);
      const std::vector<Finding> missing = co_await rights_.find_missing();
      if (missing.empty()) co_await try_doubtful_writes(context_, plan, review_, rights_);
      observer_.on_plan(review_);
      for (const Finding& finding : missing) {
        if (!settings_.ignored.covers(finding, nullptr)) session_.outcomes.report(finding);
      }
    }
    const bool has_faults = session_.outcomes.has_found_fault();
    if (const std::optional<Finding> forbidden = find_forbidden_effects(review_, options_.fail_on)) {
      session_.outcomes.report(*forbidden);
      result = DeployResult::forbidden_effect;
      if (planned && !has_faults)
        co_return fail("to deploy it all the same, leave that effect out of --fail-on");
    }
    if (planned && has_faults) co_return fail("the checks found faults; correct them and run again");
    co_return planned;
  }

  Task<Result<>> preview() {
    if (Result<> checked = co_await check(); !checked) co_return checked;
    for (const Step& step : plan_->schedule().steps) {
      session_.outcomes.queue(step.targets);
      for (const Target* target : step.targets)
        session_.outcomes.conclude(*target, outcome_for(review_.objects[target->index].action));
    }
    for (const Target* target : session_.outcomes.open_targets()) session_.outcomes.withdraw(*target);
    for (const ObjectSummary& object : plan_->pruned())
      session_.outcomes.conclude(session_.add_target(object.collection(), object.name),
                                 Outcome::Action::pruned);
    result = DeployResult::planned;
    co_return Result<>();
  }

  // The checks come before any write, even the lock's. They hold only if no other run has come between.
  Task<Result<>> check_and_lock(SetLock& lock) {
    const bool is_free = !lock.is_held_by_another();
    if (is_free) {
      if (Result<> checked = co_await check(); !checked) co_return checked;
    }
    const Target& parent = pruner_.parent().set().parent();
    const bool needs_rights_first = rights_.is_granted_by_input(parent.collection());
    if (needs_rights_first) co_await write_what_parent_needs(true);
    const SetLock::Claim claim{rights_.user_name(), options_.timeout, true, plan_ && plan_->is_installed()};
    Answer<bool> is_as_read = co_await lock.acquire(claim);
    if (!is_as_read && is_as_read.error().kind == Refusal::Kind::missing_namespace && is_free) {
      co_await write_what_parent_needs(false);
      is_as_read = co_await lock.acquire(claim);
    }
    if (!is_as_read) co_return lock_refused(is_as_read.error(), pruner_.parent());
    is_installed_ = SetRecord::of(pruner_.parent().live()).value_or(SetRecord()).is_installed;
    if (!is_free || !*is_as_read) co_return co_await check();
    co_return session_.outcomes.has_errors() ? fail("the set's parent could not be prepared") : Result<>();
  }

  // On a first install, its Namespace and even the right to write it may come with the input.
  Task<> write_what_parent_needs(bool with_rights) {
    const std::string_view place = pruner_.parent().set().parent().namespace_name;
    Targets needed = plan_->schedule().graph().targets();
    std::erase_if(needed, [&](const Target* target) {
      const bool is_its_namespace = target->is("", "Namespace") && target->name == place;
      return !is_its_namespace && !(with_rights && target->resource->group == kRbacGroup &&
                                    !target->is_hook && is_one_of(target->namespace_name, {"", place}));
    });
    if (needed.empty()) co_return;
    observer_.on_phase("prepare");
    co_await runner_.write(needed);
  }

  Task<Result<>> write(SetLock& lock) {
    if (const Answer<bool> announced = co_await pruner_.announce(); !announced)
      co_return pruner_.parent_refused(announced.error());
    for (const Target* target : session_.outcomes.open_targets()) {
      if (!target->is_defined_again)
        runner_.journal().note_planned(*target, plan_->live(*target).value_or(Value()),
                                       plan_->was_autoscaled(*target));
      // Each run of a hook has a target of its own.
      if (target->is_hook || target->is_defined_again) session_.outcomes.withdraw(*target);
    }
    for (const Target& outside : plan_->outside_dependencies()) runner_.wait().add(outside);
    result = DeployResult::unfinished;
    const StepRunner::Reads reads{plan_->asked_at(), std::bind_front(&ClusterPlan::live, &*plan_)};
    const bool is_ready = co_await runner_.run(plan_->schedule().steps, reads);
    if (session_.is_over()) co_return Result<>();
    if (is_ready) co_return co_await finish();
    co_await recover(lock);
    co_return Result<>();
  }

  Task<Result<>> finish() {
    is_installed_ = true;
    co_await runner_.clean_up();
    Result<> pruned;
    if (!pruner_.has_nothing_to_do() && !session_.is_over()) {
      if (!plan_->pruned().empty()) observer_.on_phase("prune");
      surveyor_.forget_surveys();
      pruned = co_await pruner_.prune(settings_);
    }
    if (!session_.is_over()) result = DeployResult::deployed;
    co_return pruned;
  }

  Task<> recover(SetLock& lock) {
    session_.outcomes.close(std::nullopt, false, "applied");
    co_await runner_.clean_up();
    co_await runner_.run_hooks(Phase::on_failure);
    if (options_.no_rollback || session_.is_over()) co_return;
    const RollbackResult undone =
        co_await roll_back(context_, runner_, pruner_.parent(), lock, is_installed_);
    result = undone == RollbackResult::complete  ? DeployResult::rolled_back
             : undone == RollbackResult::partial ? DeployResult::partly_rolled_back
                                                 : DeployResult::unchanged;
  }

  Session& session_;
  const DeployOptions& options_;
  PlanSettings settings_;
  const DeployObserver& observer_;
  WriteSink sink_;
  Surveyor surveyor_;
  DeployContext context_;
  Pruner pruner_;
  RightsCheck rights_;
  StepRunner runner_;
  std::optional<ClusterPlan> plan_;
  review::Review review_;
  bool is_installed_ = false;
};

Result<> deploy_input(Session& session, const DeployOptions& options, const DeployObserver& observer,
                      DeployResult& result) {
  if (Result<> checked = review::check_effect_words(options.fail_on); !checked) return checked;
  Result<PlanSettings> settings = review_settings(session, options, options.ignore_rules);
  if (!settings) return pass_on(settings);
  session.take_input_for_set();
  if (Result<> opened = open_for_review(session, options.input, options.feature_gates); !opened)
    return opened;
  if (const std::string rules = describe_rules_in_use(session.release.minor); !rules.empty())
    session.outcomes.report({.severity = Severity::note, .message = rules, .rule = id_of(Rule::not_checked)});
  warn_of_repeats(session);
  DeploySteps steps(session, options, std::move(*settings), observer);
  Result<> outcome = session.run(steps.run());
  result = steps.result;
  return outcome;
}

}  // namespace

DeploySummary deploy(const Caller& caller, const DeployOptions& options, const DeployObserver& observer) {
  DeployOptions waiting = options;
  waiting.wait_ready = true;
  Session session(caller);
  DeploySummary summary;
  const Result<> outcome = deploy_input(session, waiting, observer, summary.result);
  summary.run = session.finish(outcome, "applied");
  if (summary.result == DeployResult::deployed && session.outcomes.has_errors())
    summary.result = DeployResult::deployed_with_errors;
  return summary;
}

}  // namespace kfast
