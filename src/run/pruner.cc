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
  rules_.guard.set_id = parent.set().id();
  if (Result<> opened = co_await parent.open(rules_.may_lack_rights); !opened) co_return opened;
  surveyor_.add_needed(parent.set().parent());
  if (parent.live().exists()) surveyor_.note(parent.set().parent(), parent.live());
  for (const Target* target : session_.outcomes.open_targets()) {
    const Result<Value> member = parent.set().labelled(session_.arena, *target);
    if (!member) co_return pass_on(member);
    // Charts often leave this empty, and a server-side apply of that would write each time.
    const bool drops_annotations = rules_.is_release && (*member)["metadata"]["annotations"].size() == 0;
    session_.targets[target->index].manifest =
        drops_annotations ? with(session_.arena, *member, {"metadata", "annotations"}, {}) : *member;
    if (!target->is_hook) parent.set().include(in_input_, target->collection());
  }
  co_return Result<>();
}

Task<Answer<bool>> Pruner::announce() {
  if (!parent_ || !sink_.writes()) co_return false;
  co_return co_await parent_->update(in_input_);
}

tl::unexpected<Error> Pruner::parent_refused(const Refusal& refusal) const {
  return refused("cannot write the ApplySet's parent", refusal, parent_ ? &parent_->set().parent() : nullptr);
}

Task<Result<std::vector<PruneCandidate>>> Pruner::preview(const PlanSettings& settings) {
  Result<std::vector<PruneCandidate>> candidates = co_await find_candidates(settings);
  if (!candidates) co_return candidates;
  for (PruneCandidate& candidate : *candidates) look_at_unselected(candidate);
  co_await surveyor_.rule_on_candidates(*candidates, rules_.guard);
  if (session_.is_over()) co_return std::vector<PruneCandidate>();
  if (const Result<> whole = check_input_is_whole();
      !whole && std::ranges::any_of(*candidates, &Ruling::allows, &PruneCandidate::ruling))
    co_return pass_on(whole);
  co_return candidates;
}

Task<Result<>> Pruner::prune(const PlanSettings& settings) {
  rules_.may_lack_rights = false;
  Result<std::vector<PruneCandidate>> candidates = co_await preview(settings);
  if (!candidates) co_return pass_on(candidates);
  SetContents kept = in_input_;
  std::vector<PruneCandidate> allowed;
  for (PruneCandidate& candidate : *candidates) {
    if (candidate.ruling.allows()) {
      allowed.push_back(std::move(candidate));
      continue;
    }
    session_.outcomes.report(candidate.spared("pruned"));
    // It stays a member, so that it goes once nothing speaks against that.
    if (parent_ && candidate.ruling.objection != Ruling::Objection::not_applied)
      parent_->set().include(kept, candidate.object.collection());
  }
  Remover remover(session_, sink_,
                  {options_.deletion, options_.timeout, Outcome::Action::pruned, rules_.is_release});
  if (Result<> removed = co_await remover.remove(std::move(allowed)); !removed) co_return removed;

  const bool is_whole = co_await has_no_hidden_members();
  if (!parent_ || !sink_.writes() || session_.is_over()) co_return Result<>();
  if (!is_whole || session_.outcomes.has_errors()) kept = parent_->contents();
  co_return co_await settle(std::move(kept));
}

Task<bool> Pruner::has_no_hidden_members() {
  const std::set<std::string> hidden = co_await find_hidden_kinds(session_, unserved_);
  co_return hidden.empty();
}

Task<Result<std::vector<PruneCandidate>>> Pruner::find_candidates(const PlanSettings& settings) {
  if (parent_) {
    SetContents contents = parent_->contents();
    contents.add(in_input_);
    unserved_.clear();
    Result<PruneScope> scope = set_prune_scope(session_, parent_->set(), contents, unserved_);
    if (!scope) co_return pass_on(scope);
    scope_ = std::move(*scope);
    scope_.clean = std::exchange(clean_, {});
    std::erase_if(unserved_, [&](const std::string& kind) { return in_input_.kinds.contains(kind); });
  }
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
  is_clean_ = listed && found.empty();
  if (!listed && !(rules_.may_lack_rights && listed.error().kind == Refusal::Kind::forbidden))
    co_return refused(
        rules_.guard.purpose == GuardRules::Purpose::prune ? "nothing was pruned" : "nothing was deleted",
        listed.error());
  std::vector<PruneCandidate> candidates;
  listed_uids_.clear();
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
  if (rules_.is_release && !session_.manifests.unread_folders.empty()) {
    return fail(
        "the set has members that the input lacks, and the manifests in {} are not read; give -R, or name "
        "the files with a glob",
        session_.manifests.unread_folders[0]);
  }
  if (std::ranges::none_of(session_.manifests.remarks, &Batch::Remark::hides_objects)) return {};
  return fail("nothing was pruned, since a part of the input may not have been read; see the warning above");
}

void Pruner::look_at_unselected(PruneCandidate& candidate) {
  const Target* in_file = surveyor_.unselected(candidate.object.collection(), candidate.object.name);
  if (in_file == nullptr) return;
  if (rules_.is_release) candidate.object.origin = Origin::unselected;
  candidate.findings.push_back(in_file->finding(
      Severity::warning, Rule::prune,
      "it still stands here, and is pruned only because -l no longer matches it", "check its labels"));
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
    if (target.manifest.exists() && !target.runs_to_an_end() && !target.is_hook &&
        !listed_members_.contains(identity_of(target)))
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
