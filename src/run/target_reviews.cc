#include "run/target_reviews.h"

#include "base/pipeline.h"
#include "base/text.h"
#include "plan/as_applied.h"
#include "validate/encrypted.h"

namespace kfast {
namespace {

bool has_open_values(Value value) {
  return is_encrypted(value) || contains(value.text(), "${") ||
         std::ranges::any_of(value.items(), has_open_values) ||
         std::ranges::any_of(value.members(), has_open_values, &Member::value);
}

bool is_dropped_by_its_crd(const Target& target) {
  return target.crd != nullptr && !target.crd->is_defined_again &&
         std::ranges::count(resources_of_crd(target.crd->manifest), target.resource->version,
                            &Resource::version) == 0;
}

}  // namespace

TargetReviews::TargetReviews(Session& session, const Graph& graph, const PlanSettings& settings,
                             bool leaves_values_open)
    : session_(session),
      in_order_(graph.targets()),
      settings_(settings),
      leaves_values_open_(leaves_values_open),
      schemas_(session.targets.size()),
      reviews_(session.targets.size()) {}

void TargetReviews::plan(std::span<const Existing> existing, ClusterAdmission& admission) {
  // The CRDs come first, since their resources are planned by what becomes of them.
  std::array<Targets, 2> rounds;
  std::map<const Resource*, const KindSchema*> by_resource;
  for (const Target* target : in_order_) {
    if (session_.outcomes.is_done(*target) || target->is_defined_again) continue;
    const auto [known, is_new] = by_resource.try_emplace(target->resource);
    if (is_new) known->second = session_.schemas.find(*target);
    schemas_[target->index] = known->second;
    if (const std::optional<Finding> error = refuse_if_encrypted(*target->object, schemas_[target->index]);
        error && !leaves_values_open_) {
      session_.outcomes.fail(*target, *error);
      continue;
    }
    if (is_dropped_by_its_crd(*target)) {
      session_.outcomes.fail(
          *target, target->finding(Severity::error, Rule::unknown_kind,
                                   "the CRD in the input does not serve this version", "", "apiVersion"));
      continue;
    }
    rounds[target->resource->is_crd() ? 0 : 1].push_back(target);
    planned_.push_back({target, &reviews_[target->index], existing[target->index].object});
  }
  for (const Targets& round : rounds) plan_on_all_cores(round, existing, admission);
  for (const auto& [target, review, live] : planned_) {
    if (schemas_[target->index] == nullptr) {
      const std::string_view failure = session_.schemas.failure_of(*target);
      add(*target, target->finding(failure.empty() ? Severity::note : Severity::error, Rule::not_checked,
                                   fmt::format("not checked: there is no schema for its kind{}{}",
                                               failure.empty() ? "" : ": ", failure)));
    }
    // A hook may take the place of its old object, or be gone before the next one comes.
    if (!review->charge || target->is_hook) continue;
    for (Finding& finding : admission.charge(*target, *review->charge)) {
      if (!settings_.ignored.covers(finding, target->object)) add(*target, std::move(finding));
    }
  }
}

void TargetReviews::plan_on_all_cores(const Targets& targets, std::span<const Existing> existing,
                                      const ClusterAdmission& admission) {
  constexpr std::size_t kTargetsPerJob = 32;
  using Job = std::span<const Target* const>;
  Job rest = targets;
  const auto next = [&]() -> std::optional<Job> {
    const Job job = rest.first(std::min(rest.size(), kTargetsPerJob));
    rest = rest.subspan(job.size());
    return job.empty() ? std::nullopt : std::optional(job);
  };
  const auto work = [&](Job job) {
    for (const Target* target : job)
      reviews_[target->index] = plan_one(*target, existing[target->index], admission);
    return true;
  };
  Pipeline<Job, bool>(next, work, [](bool /*is_done*/) {}).run();
}

review::ObjectReview TargetReviews::plan_one(const Target& target, const Existing& existing,
                                             const ClusterAdmission& admission) const {
  PlanInput input{.live = existing.object,
                  .schema = schemas_[target.index],
                  .release = session_.release,
                  .is_local = true,
                  .is_checked = true,
                  .meets_new_schema = target.crd != nullptr && reviews_[target.crd->index].changes_schema,
                  .admission = &admission.chain(),
                  .stage = admission.stage_of(target)};
  if (existing.start == HookStart::leave) return {review::planned_object_for(target)};
  if (existing.start == HookStart::recreate) {
    input.live = {};
    review::ObjectReview anew = review::review_object(target, input, settings_);
    if (anew.planned.action == review::Action::create) anew.planned.action = review::Action::replace;
    anew.planned.reason = "it is a hook, and made anew for each run";
    return anew;
  }
  Arena arena;
  if (const Resource* resource = existing.written_as) {
    if (existing.object == target.manifest) return {review::planned_object_for(target)};
    const KindSchema* schema = resource == target.resource
                                   ? input.schema
                                   : session_.known.schemas.find(resource->api_version(), resource->kind);
    if (schema != nullptr)
      input.live = as_applied(arena, existing.object, *resource, *schema, session_.release.minor);
  }
  review::ObjectReview checked = review::review_object(target, input, settings_);
  if (!leaves_values_open_ || checked.planned.action != review::Action::refused ||
      !has_open_values(target.manifest))
    return checked;
  // What changes an immutable field does so whatever is filled in. Any other error may be of a placeholder.
  if (!is_encrypted(target.manifest) &&
      std::ranges::count(checked.findings, id_of(Rule::immutable_field), &Finding::rule) > 0)
    return checked;
  input.is_checked = false;
  review::ObjectReview unchecked = review::review_object(target, std::move(input), settings_);
  unchecked.findings.push_back(
      target.finding(Severity::note, Rule::not_checked,
                     "checked only in part, since it has placeholders or encrypted values",
                     "kfast validate --repo checks the rest"));
  return unchecked;
}

void TargetReviews::add(const Target& target, Finding finding) {
  review::ObjectReview& review = reviews_[target.index];
  if (finding.severity == Severity::error) review.planned.action = review::Action::refused;
  review.findings.push_back(std::move(finding));
}

std::vector<review::PlannedObject> TargetReviews::finish() {
  Outcomes& outcomes = session_.outcomes;
  std::vector<review::PlannedObject> all;
  all.reserve(reviews_.size());
  for (review::ObjectReview& review : reviews_) {
    const Target& target = session_.targets[all.size()];
    if (review.planned.kind.empty()) review.planned = review::planned_object_for(target);
    outcomes.add(target, std::move(review.findings));
    if (review.planned.action == review::Action::refused) outcomes.conclude(target, Outcome::Action::failed);
    if (outcomes.is(&target, Outcome::Action::failed)) {
      review.planned.action = review::Action::refused;
      review.planned.reason = outcomes.reason_of(target);
    }
    all.push_back(std::move(review.planned));
  }
  return all;
}

}  // namespace kfast
