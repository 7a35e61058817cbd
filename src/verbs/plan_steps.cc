#include "verbs/plan_steps.h"

#include "merge/ownership.h"
#include "review/effects.h"
#include "review/object_review.h"

namespace kfast {

Result<PlanSettings> review_settings(Session& session, const ReviewOptions& options) {
  const Result<IgnoredRules> ignored = IgnoredRules::parse(options.checks.ignore_rules);
  if (!ignored) return pass_on(ignored);
  session.outcomes.ignore(*ignored);
  return PlanSettings{.manager = kClientSideManager,
                      .may_replace = options.force,
                      .ignored = *ignored,
                      .set_id = options.set_name};
}

GuardRules release_guard_rules(const ReviewOptions& options) {
  return {.allows_data_loss = options.allow_data_loss, .spares_data = true};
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
