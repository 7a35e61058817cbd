#include "run/removals.h"

#include "run/advice.h"
#include "run/watch.h"

namespace kfast {

// The server answers with a Status if the object is gone, and mostly with the object if it is not.
void Removals::note(const Target& target, const Receipt& receipt) {
  const Value metadata = receipt.answer["metadata"];
  if (sink_.writes() && metadata["deletionTimestamp"].is_set()) {
    lingering_.try_emplace(target.object_index(), Lingering{&target, std::string(metadata["uid"].text()),
                                                            finalizers_of(receipt.answer.root())});
  }
}

Task<bool> Removals::wait_until_gone(Clock::time_point deadline, Severity severity) {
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
        target.finding(Severity::warning, Rule::not_checked,
                       "cannot tell whether it is gone: " + reason_for(target, refusal)));
  };
  if (!targets.empty()) co_await watch_targets(session_, targets, watcher);
  for (const auto& [index, object] : left) {
    const bool is_held = !object.finalizers.empty();
    session_.outcomes.report(object.target->finding(
        severity, Rule::unfinished,
        fmt::format("{}{}{}", session_.is_over() ? "still there" : "timed out waiting for it to go",
                    is_held ? "; its finalizers: " : "", object.finalizers),
        is_held ? "check that their controllers run, or allow a longer --timeout"
                : "allow it a longer --timeout"));
  }
  co_return left.empty();
}

}  // namespace kfast
