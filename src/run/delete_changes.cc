#include "run/delete_changes.h"

#include "run/advice.h"
#include "run/watch.h"

namespace kfast {

Task<Answer<Change>> DeleteChanges::take(const Target& /*target*/, History& /*history*/) {
  co_return Change{
      .action = Change::Action::remove, .expected = Outcome::Action::deleted, .deletion = deletion_};
}

// The server answers with a Status if the object is gone, and mostly with the object if it is not.
void DeleteChanges::accept(const Target& target, const Receipt& receipt) {
  const Value metadata = receipt.answer["metadata"];
  if (sink_.writes() && metadata["deletionTimestamp"].is_set()) {
    lingering_.try_emplace(target.object_index(), Lingering{&target, std::string(metadata["uid"].text()),
                                                            finalizers_of(receipt.answer.root())});
  }
}

Task<> DeleteChanges::give_up(const Target& target, const Refusal& refusal) {
  using enum Refusal::Kind;
  Outcomes& outcomes = session_.outcomes;
  const bool went_with_its_namespace =
      sink_.writes() && outcomes.is(target.own_namespace, Outcome::Action::deleted);
  if (refusal.kind != not_found && refusal.kind != missing_namespace &&
      (refusal.kind != not_served || refusal.status != 404)) {
    outcomes.fail(target, refusal);
  } else if (refusal.may_have_landed || went_with_its_namespace) {
    outcomes.conclude(target, Outcome::Action::deleted);
  } else if (ignores_missing_) {
    outcomes.conclude(target, Outcome::Action::unchanged);
  } else {
    outcomes.fail(target, target.finding(Severity::error, reason_for(target, refusal),
                                         "--ignore-not-found lets this pass"));
  }
  co_return;
}

Task<bool> DeleteChanges::wait_until_gone(Clock::time_point deadline) {
  std::map<std::size_t, Lingering> left = std::exchange(lingering_, {});
  Targets targets;
  for (const auto& entry : left) targets.push_back(entry.second.target);
  Watcher watcher{deadline, true};
  watcher.is_settled = [&](const Target& target) { return !left.contains(target.object_index()); };
  watcher.on_state = [&](const Target& target, Value live, bool is_gone) {
    Lingering& object = left[target.object_index()];
    object.finalizers = finalizers_of(live);
    if (is_gone || live["metadata"]["uid"].text() != object.uid) left.erase(target.object_index());
    if (left.empty()) return;
    const Lingering& first = left.begin()->second;
    const std::string why =
        first.finalizers.empty() ? "" : fmt::format(" (finalizers: {})", first.finalizers);
    session_.outcomes.report_progress({first.target->label() + why}, targets.size() - left.size(),
                                      targets.size());
  };
  // The right to look may just have been deleted.
  watcher.on_refusal = [&](const Target& target, const Refusal& refusal) {
    left.erase(target.object_index());
    session_.outcomes.report(
        target.finding(Severity::warning, "cannot tell whether it is gone: " + reason_for(target, refusal)));
  };
  if (!targets.empty()) co_await watch_targets(session_, targets, watcher);
  for (const auto& [index, object] : left) {
    const bool is_held = !object.finalizers.empty();
    session_.outcomes.report(object.target->finding(
        Severity::error,
        fmt::format("{}{}{}", session_.is_over() ? "still there" : "timed out waiting for it to go",
                    is_held ? "; its finalizers: " : "", object.finalizers),
        is_held ? "check that their controllers run, or allow a longer --timeout"
                : "allow it a longer --timeout"));
  }
  co_return left.empty();
}

}  // namespace kfast
