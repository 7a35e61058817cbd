#include "run/remover.h"

#include <algorithm>

namespace kfast {

Clock::time_point Remover::deadline() const {
  return session_.deadline_after(timeout_or_usual(options_.timeout));
}

Task<> Remover::wait_a_while() {
  constexpr auto kLongest = std::chrono::seconds(20);
  co_await removals_.wait_until_gone(session_.deadline_after(kLongest), Severity::note);
}

std::vector<Targets> Remover::add_in_steps(std::vector<PruneCandidate> candidates) {
  std::vector<DeleteOrder> orders;
  orders.reserve(candidates.size());
  for (PruneCandidate& one : candidates)
    orders.push_back(options_.follows_marks ? std::move(one.order) : DeleteOrder());
  std::vector<Targets> steps;
  for (const std::vector<std::size_t>& indices : steps_for_delete(orders)) {
    Targets& step = steps.emplace_back();
    for (const std::size_t index : indices) step.push_back(&changes_.add(std::move(candidates[index])));
  }
  return steps;
}

Task<Result<>> Remover::remove(std::vector<PruneCandidate> candidates) {
  const std::string_view participle = options_.action == Outcome::Action::pruned ? "pruned" : "deleted";
  const Clock::time_point end = deadline();
  const std::size_t errors = session_.outcomes.error_count();
  const std::vector<Targets> steps = add_in_steps(std::move(candidates));
  for (const Targets& step : steps) {
    if (&step != steps.data()) {
      const bool are_gone = co_await removals_.wait_until_gone(end);
      if (!are_gone || session_.outcomes.error_count() > errors)
        co_return fail("the rest was not {}, since what is still there may depend on it", participle);
    }
    const auto waves = waves_for_delete(step);
    const bool has_workload = std::ranges::any_of(waves.back(), &Target::makes_pods);
    for (const Targets& wave : waves) {
      bool are_gone = true;
      if (has_workload) are_gone = co_await removals_.wait_until_gone(end);
      if (!are_gone)
        co_return fail("the rest was not {}, since the finalizers of the custom resources may need it",
                       participle);
      const Graph graph = graph_for_delete(wave);
      co_await execute(session_, graph, changes_, sink_);
    }
  }
  co_return Result<>();
}

}  // namespace kfast
