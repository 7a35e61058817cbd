#include "verbs/deploy_trials.h"

#include "run/advice.h"
#include "run/dry_run_sink.h"

namespace kfast {
namespace {

bool has_other_manager(Value live, std::string_view manager) {
  return std::ranges::any_of(live["metadata"]["managedFields"].items(), [&](Value entry) {
    return entry["subresource"].text() != "status" &&
           (entry["manager"].text() != manager || entry["operation"].text() != "Apply");
  });
}

}  // namespace

Task<> try_doubtful_writes(const DeployContext& context, const ClusterPlan& plan, review::Review& review,
                           const RightsCheck& rights) {
  Session& session = context.session;
  const PlanSettings& settings = context.settings;
  const bool may_escalate = rights.may_escalate_or_gain_rights();
  Targets doubtful = plan.schedule().graph().targets();
  std::erase_if(doubtful, [&](const Target* target) {
    const review::PlannedObject& planned = review.objects[target->index];
    const std::optional<Value> live = plan.live(*target);
    if (!live || !planned.is_written || planned.action == review::Action::refused) return true;
    const bool may_conflict = settings.is_server_side && !settings.forces_conflicts &&
                              planned.action != review::Action::replace &&
                              has_other_manager(*live, settings.manager);
    return !may_conflict && (may_escalate || target->resource->group != kRbacGroup);
  });
  DryRunSink sink(session, context.write);
  const auto try_one = [&](std::size_t i) -> Task<> {
    const Target& target = *doubtful[i];
    const PlanInput input{plan.live(target).value_or(Value()), session.schemas.find(target), session.release};
    Change change = plan_change(target, input, settings);
    Attempts attempts;
    const Answer<Receipt> answer = co_await sink.submit(target, change, attempts);
    // Any other refusal may be cured by what the run writes first.
    if (answer || (answer.error().kind != Refusal::Kind::escalation &&
                   answer.error().kind != Refusal::Kind::field_conflict))
      co_return;
    Finding finding = finding_for(target, answer.error());
    if (answer.error().kind == Refusal::Kind::field_conflict)
      finding.hint = "take these fields with --force-conflicts, or leave them out";
    session.outcomes.fail(target, std::move(finding));
    review.objects[target.index].action = review::Action::refused;
    review.objects[target.index].reason = session.outcomes.reason_of(target);
  };
  co_await for_each_index(doubtful.size(), session.concurrency(), try_one);
}

}  // namespace kfast
