#include "deploy/rollback.h"

#include "deploy/set_removal.h"
#include "deploy/undo_changes.h"
#include "plan/order.h"
#include "review/review.h"
#include "run/advice.h"
#include "run/cluster_source.h"

namespace kfast {
namespace {

class Rollback {
 public:
  Rollback(const DeployContext& context, StepRunner& runner, SetParent& parent, SetLock& lock)
      : context_(context), session_(context.session), runner_(runner), parent_(parent), lock_(lock) {}

  Task<RollbackResult> run(bool is_installed) {
    const Journal& journal = runner_.journal();
    const Entries changed = journal.changed();
    Entries created = journal.created();
    const bool has_work = !changed.empty() || !created.empty();
    warn_of_what_ran(created);
    if (!has_work && !lock_.has_created_parent()) co_return RollbackResult::nothing_to_undo;
    if (is_installed) co_await runner_.run_hooks(Phase::pre_rollback);

    context_.on_phase(std::string(review::kRollbackPhase));
    const std::size_t errors = session_.outcomes.error_count();
    // A new webhook whose backend never came up would refuse all else.
    const auto others = std::ranges::stable_partition(created, [](const Journal::Entry* entry) {
      return rank_of(entry->target->resource->group, entry->target->resource->kind) == Rank::gatekeeper;
    });
    const Entries gatekeepers(created.begin(), others.begin());
    const Entries rest(others.begin(), others.end());
    co_await remove(gatekeepers, false);
    const Targets restored = co_await restore(changed);
    co_await remove(rest, lock_.has_created_parent() && session_.outcomes.error_count() == errors);
    if (!restored.empty() && !session_.is_over()) {
      co_await runner_.wait().run(restored);
      runner_.wait().tell_readiness(restored);
    }
    const bool is_complete = session_.outcomes.error_count() == errors && !has_spared_ && !session_.is_over();
    if (is_installed) co_await runner_.run_hooks(Phase::post_rollback);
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
      warn(*hook, hook->runs_to_an_end() ? "the hook was run, and what it did cannot be undone"
                                         : "the hook was written, and is not undone");
    }
    for (const Journal::Entry* entry : created) {
      if (entry->target->is("batch", "Job"))
        warn(*entry->target, "it was started, and what it did cannot be undone");
    }
  }

  // Gives those that are back.
  Task<Targets> restore(const Entries& changed) {
    UndoChanges changes(context_, runner_.wait());
    Targets targets;
    for (const Journal::Entry* entry : changed) targets.push_back(&changes.add(*entry));
    Replacer replacer(session_, context_.surveyor, context_.settings,
                      {.write = context_.write,
                       .timeout = timeout_or_usual(context_.options.timeout),
                       .allows_data_loss = context_.options.allow_data_loss,
                       .on_created = [](const Target&, Value, Outcome::Action) {},
                       .spares_data = true,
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
      if (uid.empty() ? set_of(*live) == context_.settings.set_id : (*live)["metadata"]["uid"].text() == uid)
        found.emplace(target.index, PruneCandidate::of(*target.resource, *live));
    };
    ClusterSource source(session_);
    const std::vector<Targets> groups = group_by_collection(targets);
    const auto read_group = [&](std::size_t i) { return source.read(groups[i], handler); };
    co_await for_each_index(groups.size(), session_.concurrency(), read_group);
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
