#include "deploy/undo_changes.h"

#include "merge/plan.h"
#include "plan/undo.h"
#include "run/advice.h"
#include "value/edit.h"

namespace kfast {

const Target& UndoChanges::add(const Journal::Entry& entry) {
  Session& session = context_.session;
  Value before = entry.before;
  // The old CRD comes back first, and lacks the version that the run has added.
  if (entry.read_as != nullptr)
    before = with(session.arena, before, "apiVersion",
                  Value::of_string(session.arena.copy(entry.read_as->api_version())));
  Target& target = session.targets[session.add_turn(*entry.target, before).index];
  if (entry.read_as != nullptr) target.resource = entry.read_as;
  target.is_autoscaled = target.is_autoscaled && entry.was_autoscaled;
  undos_[&target] = {&entry};
  wait_.add(target);
  return target;
}

Task<Answer<Change>> UndoChanges::take(const Target& target, History& /*history*/) {
  Undo& undo = undos_.at(&target);
  const Value before = target.manifest;
  const Answer<JsonDocument> live = co_await context_.session.get(target.collection(), target.name);
  if (!live) co_return pass_on(live);
  undo.was_replaced = (*live)["metadata"]["uid"] != before["metadata"]["uid"];
  if (undo.was_replaced && target.runs_to_an_end()) {
    co_return Change{
        .expected = Outcome::Action::failed,
        .findings = {target.finding(Severity::error, Rule::rollback,
                                    "not put back, since the old one is gone and would run again")}};
  }
  if (live->root().exists()) wait_.note(target, live->root(), Outcome::Action::unchanged);
  const Result<JsonDocument> answer = JsonDocument::parse(undo.entry->written);
  Value written = answer && undo.entry->read_as == nullptr ? answer->root() : live->root();
  // What the run's own autoscaler has done counts as the run's.
  Arena arena;
  if (undo.entry->target->is_autoscaled)
    written = with(arena, written, {"spec", "replicas"}, (*live)["spec"]["replicas"]);
  co_return plan_undo(target, before, written, live->root());
}

void UndoChanges::accept(const Target& target, const Receipt& receipt) {
  if (receipt.answer.root().exists()) wait_.note(target, receipt.answer.root(), receipt.action);
}

Task<> UndoChanges::give_up(const Target& target, const Refusal& refusal) {
  if (refusal.kind == Refusal::Kind::abandoned) co_return;
  context_.session.outcomes.fail(target, target.finding(Severity::error, Rule::rollback,
                                                        "not put back: " + reason_for(target, refusal)));
}

Change UndoChanges::recreation_of(const Target& target) const {
  const auto found = undos_.find(&target);
  return found != undos_.end() && found->second.was_replaced ? plan_recreation(target.manifest) : Change();
}

Task<> UndoChanges::restore_owners(const Target& target) {
  Session& session = context_.session;
  if (session.outcomes.is(&target, Outcome::Action::failed)) co_return;
  const auto attempt = [&](const History& /*history*/) { return try_to_restore_owners(target); };
  const Situation situation{.jitter = target.index};
  const Answer<bool> restored = co_await session.retrier->persist<bool>(Operation::patch, attempt, situation);
  if (restored || session.is_over()) co_return;
  session.outcomes.report(target.finding(
      Severity::warning, Rule::rollback,
      "its values are back, but not the owners of its fields: " + reason_for(target, restored.error()),
      "a server-side apply may need --force-conflicts once"));
}

Task<Answer<bool>> UndoChanges::try_to_restore_owners(const Target& target) {
  Session& session = context_.session;
  const Answer<JsonDocument> live = co_await session.get(target.collection(), target.name);
  if (!live) co_return pass_on(live);
  const Change change{.action = Change::Action::patch,
                      .body = ownership_patch(target.manifest, live->root(), context_.write.manager),
                      .patch_type = kMergePatchType};
  if (change.body.empty() || !live->root().exists()) co_return true;
  const Response response = co_await session.probe(target, request_for(target, change, context_.write));
  co_return response.ok() ? Answer<bool>(true) : tl::unexpected(Refusal::of(response));
}

}  // namespace kfast
