#include "run/executor.h"

#include <algorithm>

#include "run/replacer.h"

namespace kfast {
namespace {

Operation operation_of(const Change& change) {
  switch (change.action) {
    case Change::Action::create:
      return Operation::create;
    case Change::Action::patch:
      return Operation::patch;
    case Change::Action::server_side_apply:
      return Operation::server_side_apply;
    case Change::Action::remove:
      return Operation::remove;
    case Change::Action::nothing:
      break;
  }
  return Operation::read;
}

class Executor {
 public:
  Executor(Session& session, const Graph& graph, ChangeSource& changes, Sink& sink, Replacer* replacer,
           OnFailure on_failure)
      : session_(session),
        nodes_(graph.nodes()),
        changes_(changes),
        sink_(sink),
        replacer_(replacer),
        most_errors_(on_failure == OnFailure::stop ? session.outcomes.error_count() : SIZE_MAX),
        has_work_(session.scheduler) {
    for (const Graph::Node& node : nodes_) {
      waits_for_.push_back(node.prerequisites);
      if (node.target != nullptr) unstarted_.insert(node.target->index);
    }
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      if (waits_for_[node] == 0) make_ready(node);
    }
  }

  Task<> run() {
    const auto worker = [this](std::size_t /*number*/) { return work(); };
    co_await for_each_index(session_.concurrency(), session_.concurrency(), worker);
  }

 private:
  // A target on its way. The refusal is that of its last try, and the decision what follows from it.
  struct Job {
    std::size_t node = 0;
    Attempts attempts;
    std::optional<Refusal> refusal;
    Decision decision;
    bool has_left_stage = false;
    bool was_replaced = false;
  };

  Task<> work() {
    while (!session_.is_over()) {
      if (!revisited_.empty() || !ready_.empty()) {
        Job job = next_job();
        ++running_;
        co_await advance(job);
        --running_;
        put_away(std::move(job));
      } else if (running_ > 0) {
        co_await has_work_.wait();
      } else if (!move_on()) {
        break;
      }
    }
    has_work_.notify_all();
  }

  Job next_job() {
    Job job;
    if (revisited_.empty()) {
      job.node = ready_.front();
      ready_.pop_front();
      unstarted_.erase(nodes_[job.node].target->index);
    } else {
      job = std::move(revisited_.front());
      revisited_.pop_front();
    }
    return job;
  }

  // Until the target is done or deferred.
  Task<> advance(Job& job) {
    const Target& target = *nodes_[job.node].target;
    History& history = job.attempts.history;
    while (!session_.outcomes.is_done(target) && !session_.is_over()) {
      if (job.refusal) {
        if (job.decision.step == Decision::Step::defer) co_return;
        if (job.decision.step == Decision::Step::fail)
          co_return co_await changes_.give_up(target, *job.refusal);
        if (job.decision.step == Decision::Step::replace) {
          job.was_replaced = true;
          std::optional<Receipt> receipt = co_await replacer_->replace(target, *job.refusal, job.attempts);
          if (receipt) conclude(target, *receipt);
          if (session_.outcomes.is_done(target)) co_return;
        } else {
          co_await session_.retrier->prepare_retry(*job.refusal, job.decision, history);
        }
      }
      job.refusal = co_await try_once(target, job.attempts);
      if (session_.retrier) session_.retrier->note_answer(job.refusal ? &*job.refusal : nullptr, history);
      // The client's count of tries goes on only while a write is in doubt.
      if (job.refusal && job.refusal->kind != Refusal::Kind::unanswered) job.attempts.tries = {};
      if (job.refusal) job.decision = decide(job, Situation::Others::in_this_stage);
    }
  }

  Task<std::optional<Refusal>> try_once(const Target& target, Attempts& attempts) {
    History& history = attempts.history;
    history.operation = Operation::read;
    history.tried_at = session_.scheduler.now();
    Answer<Change> change = co_await changes_.take(target, history);
    if (!change) co_return change.error();
    session_.outcomes.add(target, std::move(change->findings));
    if (change->expected == Outcome::Action::failed) {
      session_.outcomes.conclude(target, Outcome::Action::failed);
      co_return std::nullopt;
    }
    history.operation = operation_of(*change);
    history.is_pinned_to_other_version = change->preconditions.is_pinned_to_other_version;
    Answer<Receipt> receipt = co_await sink_.submit(target, *change, attempts);
    if (!receipt) co_return receipt.error();
    if (change->oversized && receipt->action != Outcome::Action::unchanged) {
      session_.outcomes.add(
          target, target.finding(
                      Severity::note, Rule::large_object,
                      "applied server-side, since it is or was too large for the last-applied annotation"));
    }
    conclude(target, *receipt);
    co_return std::nullopt;
  }

  void conclude(const Target& target, Receipt& receipt) {
    changes_.accept(target, receipt);
    session_.outcomes.conclude(target, receipt.action, std::move(receipt.object));
  }

  [[nodiscard]] Decision decide(const Job& job, Situation::Others others) const {
    const Target& target = *nodes_[job.node].target;
    Situation situation = session_.log.situation_of(&target);
    situation.others = others;
    situation.is_prerequisite_deferred =
        was_deferred_.contains(target.own_namespace) || was_deferred_.contains(target.crd);
    situation.may_replace = replacer_ != nullptr && !job.was_replaced && replacer_->may_replace(target);
    return session_.retrier->decide(*job.refusal, job.attempts.history, situation);
  }

  // A deferred target no longer holds its barrier, but the barrier opens only in `move_on`.
  void put_away(Job job) {
    const Graph::Node& node = nodes_[job.node];
    if (!std::exchange(job.has_left_stage, true)) release(node.barrier);
    if (session_.outcomes.is_done(*node.target)) {
      was_deferred_.erase(node.target);
      for (const std::size_t successor : node.successors) release(successor);
    } else {
      was_deferred_.insert(node.target);
      deferred_.push_back(std::move(job));
    }
  }

  void release(std::size_t node) {
    if (--waits_for_[node] == 0) make_ready(node);
  }

  void make_ready(std::size_t node) {
    const Target* target = nodes_[node].target;
    if (target == nullptr) return barriers_.push_back(node);
    ready_.push_back(node);
    has_work_.notify_one();
  }

  // Nothing is running or ready. Says whether there is more to do.
  bool move_on() {
    if (revisit_deferred()) return true;
    if (barriers_.empty() || session_.outcomes.error_count() > most_errors_) return false;
    for (const std::size_t barrier : std::exchange(barriers_, {})) {
      for (const std::size_t successor : nodes_[barrier].successors) release(successor);
    }
    // The server stalls a create for two seconds while its CRD is new; the rest can use that time.
    std::stable_partition(ready_.begin(), ready_.end(), [&](std::size_t node) {
      return session_.log.written_at(nodes_[node].target->crd);
    });
    return true;
  }

  // Gives the deferred targets their second chances, side by side. None fails while another may yet cure it.
  bool revisit_deferred() {
    // Once the run has failed anyway, lasting refusals share one wait at its end.
    constexpr int kRetriesInStage = 3;
    const bool is_in_a_hurry = session_.outcomes.has_errors() && !unstarted_.empty() && !barriers_.empty();
    for (Job& job : deferred_) {
      const Target& target = *nodes_[job.node].target;
      // What stands before a target in the input may stand after it in the stages.
      const bool has_earlier =
          !unstarted_.empty() && *unstarted_.begin() < target.index && !target.is_defined_again;
      job.decision = decide(job, has_earlier ? Situation::Others::in_later_stages : Situation::Others::none);
      if (is_in_a_hurry && job.decision.tries_again() && !target.is_defined_again &&
          !may_shape_others(target) && job.attempts.history.retries >= kRetriesInStage)
        job.decision = {Decision::Step::defer};
    }
    const bool has_hope = std::ranges::any_of(deferred_, &Decision::tries_again, &Job::decision);
    std::ranges::sort(deferred_, {}, [&](const Job& job) { return nodes_[job.node].target->index; });
    for (Job& job : std::exchange(deferred_, {})) {
      const bool stays = has_hope ? !job.decision.tries_again() : job.decision.step == Decision::Step::defer;
      if (stays) {
        deferred_.push_back(std::move(job));
      } else {
        revisited_.push_back(std::move(job));
        has_work_.notify_one();
      }
    }
    return !revisited_.empty();
  }

  Session& session_;
  const std::vector<Graph::Node>& nodes_;
  ChangeSource& changes_;
  Sink& sink_;
  Replacer* replacer_;
  std::size_t most_errors_;

  std::vector<std::size_t> waits_for_;  // By node: how many prerequisites are left.
  std::deque<std::size_t> ready_;
  std::vector<std::size_t> barriers_;  // Those that are ready to open.
  std::set<std::size_t> unstarted_;    // The indices of targets.
  std::vector<Job> deferred_;
  std::deque<Job> revisited_;
  std::set<const Target*> was_deferred_;  // And is not done yet.
  std::size_t running_ = 0;
  Condition has_work_;
};

}  // namespace

Task<> execute(Session& session, const Graph& graph, ChangeSource& changes, Sink& sink, Replacer* replacer,
               OnFailure on_failure) {
  Executor executor(session, graph, changes, sink, replacer, on_failure);
  co_await executor.run();
}

}  // namespace kfast
