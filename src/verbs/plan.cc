#include "verbs/plan.h"

#include "base/text.h"
#include "verbs/plan_steps.h"
#include "verbs/revisions.h"

namespace kfast {
namespace {

// Runs `steps` in a session of their own, and adds what they plan and find to the review.
RunSummary review_in_session(const Caller& caller, const ReviewOptions& options, review::Review& review,
                             const std::function<Result<>(Session&, PlannedObjects&)>& steps) {
  std::vector<std::string> refusals;  // By target.
  Observer observer = caller.observer;
  observer.on_outcome = [&](const Outcome& outcome) {
    const Finding error = outcome.error.value_or(Finding());
    refusals.push_back(error.field.empty() ? error.message
                                           : fmt::format("{}: {}", error.field, error.message));
  };
  observer.on_finding = [&](const Finding& finding) {
    review.findings.push_back(finding);
    if (caller.observer.on_finding) caller.observer.on_finding(finding);
  };
  Session session({caller.connection, observer, caller.stop, caller.warnings_as_errors, caller.kuberc});
  if (!options.set_name.empty() || !options.checks.repository.empty()) session.allow_other_namespaces();
  PlannedObjects objects;
  const Result<> result = steps(session, objects);
  RunSummary summary = session.finish(result, "planned");
  review.is_complete = review.is_complete && result && !session.is_over();
  for (std::size_t index = 0; review::PlannedObject & object : objects) {
    if (object.action == review::Action::refused) object.reason = std::move(refusals[index]);
    ++index;
    review.objects.push_back(std::move(object));
  }
  return summary;
}

Result<> check_review_options(const ReviewOptions& options) {
  const ValidateOptions& checks = options.checks;
  if (!options.from.empty() && !options.from_git.empty())
    return fail("--from cannot be used with --from-git; keep one");
  if (options.is_offline()) return {};
  for (const auto& [is_given, flag] : {std::pair(!checks.crds.empty(), "--crds"),
                                       {!checks.schemas.empty(), "--schemas"},
                                       {!checks.given.empty(), "--given"},
                                       {!checks.kubernetes_version.empty(), "--kubernetes-version"},
                                       {checks.ignore_missing_schemas, "--ignore-missing-schemas"},
                                       {!checks.repository.empty(), "--repo"}}) {
    if (is_given) return fail("{} needs --from or --from-git; otherwise the cluster is asked", flag);
  }
  return {};
}

}  // namespace

RunSummary review_input(const Caller& caller, const ReviewOptions& options, review::Review& review) {
  const auto give_up = [&](const Error& error) {
    return review_in_session(caller, options, review,
                             [&](Session&, PlannedObjects&) -> Result<> { return tl::unexpected(error); });
  };
  if (const Result<> checked = check_review_options(options); !checked) return give_up(checked.error());
  if (!options.is_offline()) {
    return review_in_session(caller, options, review, [&](Session& session, PlannedObjects& objects) {
      return plan_against_cluster(session, options, objects);
    });
  }
  Result<Revisions> revisions = read_revisions(options, caller.stop);
  if (!revisions) return give_up(revisions.error());
  RunSummary summary = review_in_session(caller, options, review, [&](Session& session, PlannedObjects&) {
    for (const Finding& finding : revisions->findings) session.outcomes.report(finding);
    return Result<>();
  });
  for (Revisions::Pair& pair : revisions->pairs) {
    const std::size_t first = review.objects.size();
    const RunSummary part =
        review_in_session(caller, options, review, [&](Session& session, PlannedObjects& objects) {
          return plan_against_revision(session, options, revisions->crds, pair, objects);
        });
    for (review::PlannedObject& object : std::span(review.objects).subspan(first)) {
      object.overlay = pair.overlay;
      if (revisions->checkout) object.location.file = revisions->checkout->as_shown(object.location.file);
    }
    summary = {summary.succeeded && part.succeeded, part.counters};
  }
  return summary;
}

}  // namespace kfast
