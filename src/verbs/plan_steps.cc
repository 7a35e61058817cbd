#include "verbs/plan_steps.h"

#include "plan/autoscalers.h"
#include "review/effects.h"
#include "review/object_review.h"
#include "verbs/apply_steps.h"

namespace kfast {

Result<PlanSettings> review_settings(Session& session, const DeployOptions& options,
                                     const std::vector<std::string>& ignored_rules) {
  if (options.force_conflicts && !options.server_side) return fail("--force-conflicts needs --server-side");
  const Result<IgnoredRules> ignored = IgnoredRules::parse(ignored_rules);
  if (!ignored) return pass_on(ignored);
  session.outcomes.ignore(*ignored);
  PlanSettings settings = plan_settings(options);
  settings.leniency = {};
  settings.ignored = *ignored;
  settings.may_adopt = options.adopt;
  settings.skips_unchanged = options.server_side;
  settings.knows_create_only = !options.applyset.empty();
  settings.knows_recreate = true;
  return settings;
}

Result<> open_for_review(Session& session, const Input& input,
                         const std::vector<std::string>& feature_gates) {
  const Result<StatedGates> gates = StatedGates::parse(feature_gates);
  if (!gates) return pass_on(gates);
  const Session::Needs needs{
      .schemas = true, .version = true, .after_fault = AfterFault::read_on, .gates = *gates};
  if (Result<> opened = session.open(&input, needs); !opened) return opened;
  if (session.manifests.objects.empty() && session.manifests.remarks.empty())
    return fail("there is no object to plan; check that the input is not empty");
  session.learn_crds();
  session.resolve();
  return {};
}

Schedule schedule_input(Session& session, bool has_set, bool is_installed) {
  const Targets targets = session.outcomes.open_targets();
  if (has_set) {
    Schedule schedule = schedule_of(targets, phases_of_deploy(is_installed));
    if (schedule.faults.empty()) return schedule;
    for (auto& [target, finding] : schedule.faults) session.outcomes.fail(*target, std::move(finding));
  }
  // Whatever else is wrong with the members can still be told.
  Targets members = session.outcomes.open_targets();
  std::erase_if(members, [](const Target* target) { return target->is_hook; });
  return {.steps = {Step{.targets = std::move(members)}}};
}

void describe_schedule(const Schedule& schedule, review::Review& review) {
  std::set<std::size_t> scheduled;
  for (const Step& step : schedule.steps) {
    review::PlannedStep& planned =
        review.steps.emplace_back(review::PlannedStep{word_for(step.phase), step.wave});
    for (const Target* target : step.targets) {
      planned.objects.push_back(target->index);
      if (target->is_hook) scheduled.insert(target->index);
    }
  }
  for (std::size_t index = 0; review::PlannedObject & object : review.objects) {
    if (!scheduled.contains(index++) && object.is_hook && object.action == review::Action::unchanged)
      object.reason = "it is a hook that does not run in this deploy";
  }
}

void mark_autoscaled(Session& session, std::span<const Value> others) {
  Targets members = session.outcomes.open_targets();
  std::erase_if(members, [](const Target* target) { return target->is_hook; });
  const Autoscalers autoscalers(members, others);
  for (const Target* member : members)
    session.targets[member->index].is_autoscaled = !autoscalers.of(*member).empty();
}

review::PlannedObject planned_removal(const Target& target, Value existing, const Ruling& ruling) {
  using enum review::Effect::Kind;
  review::PlannedObject planned = review::planned_object_for(target);
  planned.action = ruling.allows() ? review::Action::remove : review::Action::keep;
  planned.reason = ruling.reason;
  if (!ruling.allows()) return planned;
  planned.effects = review::effects_of({*target.resource, nullptr, planned.action, existing, {}});
  if (!ruling.lost_data.empty() && !planned.has(data_loss))
    planned.effects.insert(planned.effects.begin(), {data_loss, ruling.lost_data});
  return planned;
}

Unplaced unplaced_objects(const Session& session) {
  Unplaced unplaced;
  for (const Target& target : session.targets) {
    if (target.object != nullptr && !target.manifest.exists())
      unplaced.emplace(target.object->kind, target.name);
  }
  return unplaced;
}

Result<> check_is_whole(const Manifests& manifests) {
  const auto hides_objects = [](const Batch::Remark& remark) {
    return remark.hides_objects || remark.finding.severity == Severity::error;
  };
  if (!manifests.empty_pipes.empty())
    return fail("the pipe {} held no object; check whether the command that writes to it failed",
                manifests.empty_pipes[0]);
  if (std::ranges::any_of(manifests.remarks, hides_objects))
    return fail("a part of the input could not be read, so the plan cannot tell what has left it");
  return {};
}

}  // namespace kfast
