#include "deploy/rollback.h"

#include "deploy/set_removal.h"
#include "deploy/undo_changes.h"
#include "plan/autoscalers.h"
#include "plan/order.h"
#include "review/review.h"
#include "run/advice.h"
#include "run/cluster_source.h"

namespace kfast {
namespace {

// A new webhook whose backend never came up would refuse all else, and an autoscaler would set the count
// again.
bool stands_in_the_way(const Journal::Entry* entry) {
  const Target* created = entry->target;
  return rank_of(created->resource->group, created->resource->kind) == Rank::gatekeeper ||
         is_autoscaler(created->manifest);
}

class Rollback {
 public:
  Rollback(const DeployContext& context, StepRunner& runner, SetParent& parent, SetLock& lock)
      : context_(context), session_(context.session), runner_(runner), parent_(parent), lock_(lock) {}

  Task<RollbackResult> run(bool is_installed) {
    const Journal& journal = runner_.journal();
    const Entries changed = journal.changed();
    Entries created = journal.created();
    const bool has_changed_members =
        !created.empty() ||
        std::ranges::any_of(changed, [](const Journal::Entry* one) { return !one->target->is_hook; });
    const bool runs_hooks = is_installed && has_changed_members;
    warn_of_what_ran(created);
    if (!has_changed_members && changed.empty() && !lock_.has_created_parent())
      co_return RollbackResult::nothing_to_undo;
    if (runs_hooks) co_await runner_.run_hooks(Phase::pre_rollback);

    context_.on_phase(std::string(review::kRollbackPhase));
    const std::size_t errors = session_.outcomes.error_count();
    const auto others = std::stable_partition(created.begin(), created.end(), stands_in_the_way);
    const Entries first(created.begin(), others);
    const Entries rest(others, created.end());
    co_await remove(first, false);
    const Targets restored = co_await restore(changed);
    co_await remove(rest, lock_.has_created_parent() && session_.outcomes.error_count() == errors);
    if (!restored.empty() && !session_.is_over()) co_await wait_for(restored);
    const auto is_unchanged = [&](const Target* one) {
      return session_.outcomes.is(one, Outcome::Action::unchanged);
    };
    const bool has_work = has_changed_members || !std::ranges::all_of(restored, is_unchanged);
    const bool is_complete = session_.outcomes.error_count() == errors && !has_spared_ && !session_.is_over();
    if (runs_hooks) co_await runner_.run_hooks(Phase::post_rollback);
    co_return !is_complete ? RollbackResult::partial
    : has_work             ? RollbackResult::complete
                           : RollbackResult::nothing_to_undo;
  }

 private:
  using Entries = std::vector<const Journal::Entry*>;

  void warn_of_what_ran(const Entries& created) {
    const auto warn = [&](const Target& target, std::string_view message) {
      session_.outcomes.report(target.finding(Severity::warning, Rule::rollback, message));
    };
    for (const Target* hook : runner_.hooks().with_lasting_effects()) {
      if (runner_.journal().knows(*hook)) continue;
      warn(*hook, hook->runs_to_an_end() ? "the hook was run, and what it did cannot be undone"
                                         : "the hook was created, and stays");
    }
    for (const Journal::Entry* entry : created) {
      if (entry->target->is("batch", "Job"))
        warn(*entry->target, "it was started, and what it did cannot be undone");
    }
  }

  Task<> wait_for(const Targets& restored) {
    ready::Wait& wait = runner_.wait();
    co_await wait.run(restored);
    wait.tell_readiness(restored);
    for (const Target* target : restored) {
      if (!target->is("apps", "StatefulSet") || wait.state_of(*target) == ready::State::ready) continue;
      session_.outcomes.report(target->finding(Severity::note, Rule::rollback,
                                               "a StatefulSet does not replace a Pod that never became ready",
                                               "delete that Pod"));
    }
  }

  // Gives those that are back.
  Task<Targets> restore(const Entries& changed) {
    UndoChanges changes(context_, runner_.wait());
    Targets targets;
    for (const Journal::Entry* entry : changed) targets.push_back(&changes.add(*entry));
    Replacer replacer =
        context_.replacer({.on_created = [](const Target&, Value, Outcome::Action) {},
                           .creation_of = std::bind_front(&UndoChanges::recreation_of, &changes)});
    const Graph graph = graph_for_apply(targets);
    co_await execute(session_, graph, changes, context_.sink, &replacer);
    const auto restore_owners = [&](std::size_t i) { return changes.restore_owners(*targets[i]); };
    co_await for_each_index(targets.size(), session_.concurrency(), restore_owners);
    std::erase_if(targets,
                  [&](const Target* one) { return session_.outcomes.is(one, Outcome::Action::failed); });
    co_return targets;
  }

  Task<> remove(const Entries& created, bool may_delete_parent) {
    if (session_.is_over() || (created.empty() && !may_delete_parent)) co_return;
    Targets needed = runner_.journal().staying();
    if (!may_delete_parent) needed.push_back(&parent_.set().parent());
    context_.surveyor.need_only(std::move(needed));
    const std::size_t errors = session_.outcomes.error_count();
    std::vector<PruneCandidate> candidates = co_await read(created);
    SetRemoval removal(context_, parent_, lock_);
    removal.is_parent_optional = true;
    co_await removal.rule_on(std::move(candidates),
                             may_delete_parent && session_.outcomes.error_count() == errors);
    has_spared_ = has_spared_ || removal.has_spared();
    const bool are_deleted = co_await removal.remove_most(false);
    if (are_deleted) co_await removal.remove_rest(false);
    // The next try could create nothing in a Namespace that is still going.
    co_await removal.wait_a_while();
  }

  Task<std::vector<PruneCandidate>> read(const Entries& created) {
    std::map<const Target*, std::string_view> uids;
    Targets targets;
    for (const Journal::Entry* entry : created)
      uids[targets.emplace_back(entry->target)] = entry->created_uid;
    std::map<std::size_t, PruneCandidate> found;
    const LiveSource::Handler handler = [&](const Target& target, const Answer<Value>& live) {
      if (!live && !session_.is_over()) {
        session_.outcomes.report(target.finding(Severity::error, Rule::rollback,
                                                "not deleted: " + reason_for(target, live.error())));
      }
      if (!live || !live->exists()) return;
      const std::string_view uid = uids[&target];
      const Resource* served = session_.known.resources.served_version_of(*target.resource);
      if (uid.empty() ? set_of(*live) == context_.settings.set_id : (*live)["metadata"]["uid"].text() == uid)
        found.emplace(target.index,
                      PruneCandidate::of(served == nullptr ? *target.resource : *served, *live));
    };
    ClusterSource source(session_);
    co_await source.read_all(targets, handler);
    std::vector<PruneCandidate> candidates;
    candidates.reserve(found.size());
    for (auto& entry : found) candidates.push_back(std::move(entry.second));
    co_return candidates;
  }

  const DeployContext& context_;
  Session& session_;
  StepRunner& runner_;
  SetParent& parent_;
  SetLock& lock_;
  bool has_spared_ = false;
};

}  // namespace

Task<RollbackResult> roll_back(const DeployContext& context, StepRunner& runner, SetParent& parent,
                               SetLock& lock, bool is_installed) {
  Rollback rollback(context, runner, parent, lock);
  co_return co_await rollback.run(is_installed);
}

}  // namespace kfast
