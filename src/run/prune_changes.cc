#include "run/prune_changes.h"

#include "value/json_writer.h"

namespace kfast {
namespace {

std::size_t hash_of_marks(Value live) {
  std::string marks;
  for (const std::string_view key : {"labels", "annotations", "ownerReferences"}) {
    if (live["metadata"][key].size() > 0) marks += to_json(live["metadata"][key]);
  }
  return std::hash<std::string>()(marks);
}

}  // namespace

PruneCandidate PruneCandidate::of(const Resource& resource, Value live, bool keeps_object) {
  return {ObjectSummary::of(resource, live), std::string(live["metadata"]["resourceVersion"].text()),
          hash_of_marks(live), keeps_object ? to_json(live) : "",
          DeleteOrder::of({&resource, live["metadata"]["namespace"].text()}, live)};
}

Finding PruneCandidate::spared(std::string_view participle) const {
  const Target target{
      .resource = object.resource, .namespace_name = object.namespace_name, .name = object.name};
  return target.finding(
      Severity::warning, Rule::delete_guard, fmt::format("not {}, since {}", participle, ruling.reason),
      ruling.objection == Ruling::Objection::not_applied ? ""
      : ruling.objection == Ruling::Objection::data_loss ? "--allow-data-loss lets it go"
                                                         : "delete it by name if it should go");
}

Finding PruneChanges::changed_since_listed(const Target& target, std::string_view how) const {
  return target.finding(Severity::error, Rule::prune,
                        fmt::format("not {}: {} since it was listed",
                                    action_ == Outcome::Action::pruned ? "pruned" : "deleted", how),
                        "run again to judge it as it is now");
}

const Target& PruneChanges::add(PruneCandidate candidate) {
  const Target& target = session_.add_target(candidate.object.collection(), candidate.object.name);
  session_.outcomes.add(target, std::move(candidate.findings));
  candidates_.emplace(&target, std::move(candidate));
  return target;
}

Task<Answer<Change>> PruneChanges::take(const Target& target, History& history) {
  const PruneCandidate& candidate = candidates_.at(&target);
  Change change{.action = Change::Action::remove,
                .expected = action_,
                .preconditions = {candidate.object.uid, candidate.resource_version},
                .deletion = deletion_,
                .after = candidate.json};
  if (history.conflicts == 0) co_return change;

  // Prune needs no right to get. A controller may keep writing the status, so the next try names no version.
  Listing listing{.collection = target.collection(), .is_metadata_only = true};
  listing.select_name(target.name);
  listing.on_object = [&](Value live) {
    if (live["metadata"]["uid"].text() != candidate.object.uid || hash_of_marks(live) == candidate.marks)
      return;
    change.findings = {changed_since_listed(target, "its labels, annotations or owners have changed")};
    change.expected = Outcome::Action::failed;
  };
  const Situation situation;
  const Answer<std::string> listed = co_await session_.list(listing, situation);
  if (!listed) co_return pass_on(listed);
  change.preconditions.resource_version.clear();
  co_return change;
}

Task<> PruneChanges::give_up(const Target& target, const Refusal& refusal) {
  if (refusal.kind == Refusal::Kind::not_found || refusal.kind == Refusal::Kind::missing_namespace) {
    session_.outcomes.conclude(target, action_, candidates_.at(&target).json);
  } else if (refusal.kind == Refusal::Kind::forbidden && candidates_.at(&target).is_optional) {
    session_.outcomes.withdraw(target);
  } else if (refusal.kind == Refusal::Kind::uid_mismatch) {
    session_.outcomes.fail(target, changed_since_listed(target, "another object has taken this name"));
  } else {
    session_.outcomes.fail(target, refusal);
  }
  co_return;
}

}  // namespace kfast
