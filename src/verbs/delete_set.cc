#include "deploy/rights_check.h"
#include "deploy/set_removal.h"
#include "deploy/step_runner.h"
#include "run/pruner.h"
#include "verbs/apply_steps.h"
#include "verbs/delete.h"
#include "verbs/plan_steps.h"

namespace kfast {
namespace {

constexpr std::array kDeletePhases = {Phase::pre_delete, Phase::post_delete};

DeployOptions as_deploy_options(const DeleteOptions& options) {
  DeployOptions deploy;
  deploy.applyset = options.applyset;
  deploy.deletion = options.deletion;
  deploy.timeout = options.timeout;
  deploy.allow_data_loss = options.allows_data_loss;
  deploy.wait_ready = true;
  return deploy;
}

class SetDeleteSteps {
 public:
  SetDeleteSteps(Session& session, const DeleteOptions& options)
      : session_(session),
        options_(options),
        deploy_(as_deploy_options(options)),
        settings_(plan_settings(deploy_)),
        sink_(sink_for(session, options.dry_run, write_options(deploy_))),
        surveyor_(session),
        context_{session,
                 deploy_,
                 settings_,
                 write_options(deploy_),
                 *sink_,
                 surveyor_,
                 [](const std::string&) {}},
        pruner_(session, deploy_, surveyor_, *sink_,
                {.parent_namespace = options.applyset_namespace.empty() ? session.default_namespace()
                                                                        : options.applyset_namespace,
                 .guard = context_.guard_rules(GuardRules::Purpose::delete_set),
                 .is_release = true}),
        runner_(context_) {}

  Task<Result<>> run() {
    Result<> result = co_await open();
    if (!result || !pruner_.parent().live().exists()) co_return result;
    SetLock lock(session_, pruner_.parent());
    if (sink_->writes()) {
      if (Result<> checked = co_await check_rights(); !checked) co_return checked;
      const SetLock::Claim claim{rights_.user_name(), options_.timeout, false};
      const Answer<bool> locked = co_await lock.acquire(claim);
      if (!locked) co_return lock_refused(locked.error(), pruner_.parent());
    }
    is_installed_ = SetRecord::of(pruner_.parent().live()).value_or(SetRecord()).is_installed;
    result = co_await remove(lock);
    co_await lock.release(is_installed_);
    co_await session_.schemas.finish();
    co_return result;
  }

 private:
  Task<Result<>> open() {
    hooks_ = schedule_of(session_.outcomes.open_targets(), kDeletePhases);
    for (auto& [target, finding] : hooks_.faults) session_.outcomes.fail(*target, std::move(finding));
    if (session_.outcomes.has_found_fault())
      co_return fail("nothing was deleted, since the input has faults");
    if (Result<> read = runner_.wait().read_rules(); !read) co_return read;
    if (Result<> opened = co_await pruner_.open(); !opened) co_return opened;
    settings_.set_id = pruner_.set_id();
    settings_.may_adopt = false;
    for (const Target* target : session_.outcomes.open_targets()) session_.outcomes.withdraw(*target);
    surveyor_.need_only({});
    const Target& parent = pruner_.parent().set().parent();
    if (pruner_.parent().live().exists() || options_.ignores_missing) co_return Result<>();
    co_return fail("there is no ApplySet {} in the namespace {}; check -n, or give --ignore-not-found",
                   parent.name, parent.namespace_name);
  }

  Task<Result<>> check_rights() {
    co_await rights_.begin();
    Result<std::vector<PruneCandidate>> members = co_await pruner_.find_candidates(settings_);
    if (!members) co_return pass_on(members);
    co_await surveyor_.rule_on_candidates(*members, context_.guard_rules(GuardRules::Purpose::delete_set));
    for (const PruneCandidate& member : *members) {
      if (member.ruling.allows())
        rights_.need("delete", member.object.collection(), member.object.name, nullptr);
    }
    const Target& parent = pruner_.parent().set().parent();
    rights_.need("patch", parent.collection(), parent.name, nullptr);
    if (!parent.is_custom()) rights_.need("delete", parent.collection(), parent.name, nullptr);
    for (const Target* hook : hooks_.graph().targets()) rights_.need("create", hook->collection(), "", hook);
    const std::vector<Finding> missing = co_await rights_.find_missing();
    for (const Finding& finding : missing) session_.outcomes.report(finding);
    co_return missing.empty() ? Result<>() : fail("nothing was deleted");
  }

  Task<Result<>> rule_on_members(SetRemoval& removal) {
    Result<std::vector<PruneCandidate>> members = co_await pruner_.find_candidates(settings_);
    if (!members) co_return pass_on(members);
    const bool is_whole = co_await pruner_.has_no_hidden_members();
    surveyor_.forget_surveys();
    const Targets hooks = hooks_.graph().targets();
    co_await removal.rule_on(std::move(*members), is_whole, hooks);
    co_return Result<>();
  }

  Task<Result<>> remove(SetLock& lock) {
    if (options_.confirm) {
      SetRemoval preview(context_, pruner_.parent(), lock);
      if (Result<> ruled = co_await rule_on_members(preview); !ruled || !options_.confirm(preview.names()))
        co_return ruled;
    }
    const bool may_begin = co_await run_hooks(Phase::pre_delete);
    if (!may_begin) co_return fail("no member was deleted, since a hook failed");
    SetRemoval removal(context_, pruner_.parent(), lock);
    if (Result<> ruled = co_await rule_on_members(removal); !ruled) co_return ruled;
    bool is_going_well = co_await removal.remove_most(options_.waits);
    is_installed_ = is_installed_ && !is_going_well;
    if (is_going_well) is_going_well = co_await run_hooks(Phase::post_delete);
    if (!is_going_well) co_return fail("the set's parent stays; deleting the set again finishes the job");
    co_await removal.remove_rest(options_.waits);
    co_return Result<>();
  }

  Task<bool> run_hooks(Phase phase) {
    if (sink_->writes()) co_return co_await runner_.run_hooks(phase);
    for (const Step& step : hooks_.steps) {
      if (step.phase != phase) continue;
      for (const Target* hook : step.targets)
        session_.outcomes.report(hook->finding(Severity::note, Rule::hook,
                                               fmt::format("it would run as a {} hook", word_for(phase))));
    }
    co_return true;
  }

  Session& session_;
  const DeleteOptions& options_;
  DeployOptions deploy_;
  PlanSettings settings_;
  std::unique_ptr<Sink> sink_;
  Surveyor surveyor_;
  DeployContext context_;
  Pruner pruner_;
  StepRunner runner_;
  RightsCheck rights_{session_};
  Schedule hooks_;
  bool is_installed_ = false;
};

}  // namespace

RunSummary delete_set(const Caller& caller, const DeleteOptions& options) {
  Session session(caller);
  session.take_input_for_set();
  const bool has_input = !options.input.paths.empty() || !options.input.kustomization.empty();
  Result<> result = options.input.selector.empty()
                        ? session.open(has_input ? &options.input : nullptr, {.schemas = has_input})
                        : fail("--applyset cannot be used with -l, since the set says what to delete");
  if (!result) return session.finish(result, "deleted");
  // The set says what its members are, whatever the input has now.
  std::erase_if(session.manifests.objects, [](const Object& object) { return !is_hook(object.root); });
  session.learn_crds();
  session.resolve();
  session.outcomes.hold_back();
  SetDeleteSteps steps(session, options);
  return session.finish(session.run(steps.run()), "deleted");
}

}  // namespace kfast
