#include "run/pruner.h"

#include <algorithm>

#include "base/text.h"
#include "manifest/metadata.h"
#include "merge/ownership.h"
#include "run/advice.h"

namespace kfast {
namespace {

// Outside an ApplySet only this counts. A Deployment's ReplicaSets inherit our mark, so alone it proves
// nothing.
bool has_client_side_marks(Value live) {
  if (annotation(live, kLastApplied).exists()) return true;
  Arena arena;
  return annotation(live, kServerSideMark).exists() && applied_part(arena, live, kServerSideManager).exists();
}

std::string_view set_of(Value object) { return object["metadata"]["labels"][kPartOf].text(); }

Finding spared(const ObjectSummary& object, const Ruling& ruling) {
  const Target target{
      .resource = object.resource, .namespace_name = object.namespace_name, .name = object.name};
  return target.finding(
      Severity::warning, Rule::delete_guard, "not pruned, since " + ruling.reason,
      ruling.objection == Ruling::Objection::not_applied ? "" : "delete it by name if it should go");
}

}  // namespace

Task<Result<>> Pruner::open() {
  warn_of_unread_folders(session_);
  if (options_.applyset.empty()) {
    Result<PruneScope> scope = co_await plain_prune_scope(session_, options_);
    if (scope) scope_ = std::move(*scope);
    co_return scope ? Result<>() : pass_on(scope);
  }
  co_await session_.discovery->complete(session_.discovery->groups());
  Result<ApplySet> set =
      ApplySet::named(options_.applyset, rules_.parent_namespace, session_.known.resources);
  if (!set) co_return pass_on(set);
  SetParent& parent = parent_.emplace(session_, std::move(*set));
  if (Result<> opened = co_await parent.open(); !opened) co_return opened;
  surveyor_.add_needed(parent.set().parent());
  if (parent.live().exists()) surveyor_.note(parent.set().parent(), parent.live());
  for (const Target* target : session_.outcomes.open_targets()) {
    const Result<Value> member = parent.set().as_member(session_.arena, *target);
    if (!member) co_return pass_on(member);
    session_.targets[target->index].manifest = *member;
    parent.set().include(in_input_, target->collection());
  }
  co_return Result<>();
}

std::string_view Pruner::set_id() const { return parent_ ? parent_->set().id() : std::string_view(); }

Task<Answer<bool>> Pruner::announce() {
  if (!parent_ || !sink_.writes()) co_return false;
  co_return co_await parent_->update(in_input_);
}

tl::unexpected<Error> Pruner::parent_refused(const Refusal& refusal) const {
  return refused("cannot write the ApplySet's parent", refusal, parent_ ? &parent_->set().parent() : nullptr);
}

Task<Result<>> Pruner::prune(const PlanSettings& settings) {
  SetContents kept = in_input_;
  std::set<std::string> unserved;
  if (parent_) {
    SetContents contents = parent_->contents();
    contents.add(in_input_);
    Result<PruneScope> scope = set_prune_scope(session_, parent_->set(), contents, unserved);
    if (!scope) co_return pass_on(scope);
    scope_ = std::move(*scope);
    std::erase_if(unserved, [&](const std::string& kind) { return in_input_.kinds.contains(kind); });
  }
  Answer<std::vector<PruneCandidate>> candidates = co_await find_candidates(settings);
  if (!candidates) co_return refused("nothing was pruned", candidates.error());
  std::vector<ObjectSummary> objects;
  for (const PruneCandidate& candidate : *candidates) objects.push_back(candidate.object);
  std::vector<Ruling> rulings;
  if (!objects.empty()) rulings = co_await surveyor_.rule_on(objects, rules_.guard);
  if (session_.is_over()) co_return Result<>();
  if (const Result<> whole = check_input_is_whole(); !whole && std::ranges::any_of(rulings, &Ruling::allows))
    co_return whole;

  Removals removals(session_, sink_);
  PruneChanges changes(session_, options_.deletion, removals);
  Targets pruned;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    if (rules_.on_ruling) rules_.on_ruling(objects[i], rulings[i]);
    if (rulings[i].allows()) {
      pruned.push_back(&changes.add(std::move((*candidates)[i])));
      continue;
    }
    if (!rules_.on_ruling) session_.outcomes.report(spared(objects[i], rulings[i]));
    // It stays a member, so that it goes once nothing speaks against that.
    if (parent_ && rulings[i].objection != Ruling::Objection::not_applied)
      parent_->set().include(kept, objects[i].collection());
  }
  warn_of_unselected(pruned);
  if (Result<> removed = co_await remove(pruned, changes, removals); !removed) co_return removed;

  const std::set<std::string> hidden = co_await find_hidden_kinds(session_, std::move(unserved));
  if (!parent_ || !sink_.writes() || session_.is_over()) co_return Result<>();
  if (!hidden.empty() || session_.outcomes.has_errors()) kept = parent_->contents();
  co_return co_await settle(std::move(kept));
}

// It waits only where a workload, which may be the operator, is to go after custom resources.
Task<Result<>> Pruner::remove(const Targets& pruned, PruneChanges& changes, Removals& removals) {
  constexpr std::chrono::milliseconds kUsualTimeout = std::chrono::minutes(5);
  const Clock::time_point deadline =
      session_.deadline_after(options_.timeout.count() > 0 ? options_.timeout : kUsualTimeout);
  const auto waves = waves_for_delete(pruned);
  const bool waits = std::ranges::any_of(waves.back(), &Target::makes_pods);
  for (const Targets& wave : waves) {
    bool are_gone = true;
    if (waits) are_gone = co_await removals.wait_until_gone(deadline);
    if (!are_gone)
      co_return fail("the rest was not pruned, since the finalizers of the custom resources may need it");
    const Graph graph = graph_for_delete(wave);
    co_await execute(session_, graph, changes, sink_);
  }
  co_return Result<>();
}

Task<Answer<std::vector<PruneCandidate>>> Pruner::find_candidates(const PlanSettings& settings) {
  const bool keeps_objects = settings.keeps_after || settings.is_diff;
  std::set<std::string_view> own_sets = {"", set_id()};
  for (const Target& target : session_.targets) own_sets.insert(set_of(target.manifest));
  std::map<std::pair<std::size_t, std::string>, PruneCandidate> found;
  const std::function<void(std::size_t, const Resource&, Value)> on_object =
      [&](std::size_t number, const Resource& resource, Value live) {
        const ObjectSummary object = ObjectSummary::of(resource, live);
        if (surveyor_.is_needed(object)) {
          listed_members_.insert(identity_of(object.collection(), object.name));
        } else if (!object.uid.empty() && (parent_ || has_client_side_marks(live))) {
          PruneCandidate candidate = PruneCandidate::of(resource, live, keeps_objects);
          candidate.object.origin = origin_of(resource, live, settings.manager);
          if (candidate.object.origin == Origin::applied && !own_sets.contains(set_of(live)))
            candidate.object.origin = Origin::other_set;
          found.insert_or_assign({number, object.name}, std::move(candidate));
        }
      };
  const Answer<bool> listed = co_await list_scope(session_, scope_, !keeps_objects, on_object);
  if (!listed) co_return pass_on(listed);
  std::vector<PruneCandidate> candidates;
  for (auto& entry : found) {
    // Some objects are served in two groups.
    if (listed_uids_.insert(entry.second.object.uid).second) candidates.push_back(std::move(entry.second));
  }
  co_return candidates;
}

Result<> Pruner::check_input_is_whole() const {
  if (!session_.manifests.empty_pipes.empty()) {
    return fail(
        "nothing was pruned, since the pipe {} held no object; check whether the command that writes to it "
        "failed",
        session_.manifests.empty_pipes[0]);
  }
  if (std::ranges::none_of(session_.manifests.remarks, &Batch::Remark::hides_objects)) return {};
  return fail("nothing was pruned, since a part of the input may not have been read; see the warning above");
}

void Pruner::warn_of_unselected(const Targets& pruned) {
  for (const Target* target : pruned) {
    const Target* in_file = surveyor_.unselected(target->collection(), target->name);
    if (in_file == nullptr) continue;
    session_.outcomes.add(
        *target, in_file->finding(Severity::warning, Rule::prune,
                                  "it still stands here, and is pruned only because -l no longer matches it",
                                  "check its labels"));
  }
}

Task<Result<>> Pruner::settle(SetContents kept) {
  kept.add(in_input_);
  const SetContents searched = parent_->contents();
  Answer<bool> has_forgotten = co_await parent_->update(kept, searched);
  if (has_forgotten && *has_forgotten) {
    // A run that found its kinds recorded already may have added members since they were listed.
    SetContents added;
    const std::function<void(std::size_t, const Resource&, Value)> on_object =
        [&](std::size_t /*number*/, const Resource& resource, Value live) {
          const Value metadata = live["metadata"];
          if (!listed_uids_.contains(std::string(metadata["uid"].text())))
            parent_->set().include(added, {&resource, metadata["namespace"].text()});
        };
    const Answer<bool> listed = co_await list_scope(session_, scope_, true, on_object);
    if (!listed) added = searched;
    added.remove(kept);
    if (added != SetContents()) has_forgotten = co_await parent_->update(added);
  }
  if (!has_forgotten) co_return parent_refused(has_forgotten.error());
  report_lost_members();
  co_return Result<>();
}

void Pruner::report_lost_members() {
  if (!parent_->was_changed_by_others()) return;
  Targets lost;
  for (const Target& target : session_.targets) {
    // A Job or a Pod may have ended and been cleaned up.
    if (target.manifest.exists() && !target.is("batch", "Job") && !target.is("", "Pod") &&
        !listed_members_.contains(identity_of(target.collection(), target.name)))
      lost.push_back(&target);
  }
  if (lost.empty()) return;
  session_.outcomes.report(
      {.message = fmt::format(
           "another run changed the ApplySet meanwhile, and took {} of this input out of it, such as {}",
           counted(lost.size(), "object"), lost[0]->label()),
       .hint = "run again",
       .rule = id_of(Rule::prune)});
}

}  // namespace kfast
