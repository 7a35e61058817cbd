#include "verbs/plan.h"

#include "base/text.h"
#include "verbs/plan_steps.h"
#include "verbs/revisions.h"

namespace kfast {
namespace {

// Runs `steps` in a session of their own, and adds what they plan and find to the review.
RunSummary review_in_session(const Caller& caller, const ReviewOptions& options, review::Review& review,
                             const std::function<Result<>(Session&, review::Review&)>& steps) {
  Observer observer = caller.observer;
  observer.on_outcome = nullptr;
  observer.on_finding = [&](const Finding& finding) {
    review.findings.push_back(finding);
    if (caller.observer.on_finding) caller.observer.on_finding(finding);
  };
  Session session({caller.connection, observer, caller.stop, caller.warnings_as_errors, caller.kuberc});
  if (!options.checks.repository.empty()) session.allow_other_namespaces();
  if (options.has_set()) session.take_input_for_set();
  review::Review part;
  const Result<> result = steps(session, part);
  for (const Target* target : session.outcomes.open_targets()) {
    if (target->index < part.objects.size()) session.outcomes.conclude(*target, Outcome::Action::unchanged);
  }
  RunSummary summary = session.finish(result, "planned");
  review.is_complete = review.is_complete && result && !session.is_over();
  for (review::PlannedStep& step : part.steps) {
    for (std::size_t& index : step.objects) index += review.objects.size();
    review.steps.push_back(std::move(step));
  }
  std::ranges::move(part.objects, std::back_inserter(review.objects));
  return summary;
}

Result<> check_review_options(const ReviewOptions& options) {
  const ValidateOptions& checks = options.checks;
  if (!options.from.empty() && !options.from_git.empty())
    return fail("--from cannot be used with --from-git; keep one");
  if (Result<> checked = review::check_effect_words(options.deploy.fail_on); !checked) return checked;
  if (options.deploy.adopt && !options.has_set()) return fail("--adopt needs the name of a set");
  if (options.is_offline()) {
    return options.deploy.server_side ? fail("--server-side needs a cluster, which knows who owns each field")
                                      : Result<>();
  }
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
                             [&](Session&, review::Review&) -> Result<> { return tl::unexpected(error); });
  };
  if (const Result<> checked = check_review_options(options); !checked) return give_up(checked.error());
  if (!options.is_offline()) {
    return review_in_session(caller, options, review, [&](Session& session, review::Review& part) {
      return plan_against_cluster(session, options, part);
    });
  }
  Result<Revisions> revisions = read_revisions(options, caller.stop);
  if (!revisions) return give_up(revisions.error());
  RunSummary summary = review_in_session(caller, options, review, [&](Session& session, review::Review&) {
    for (const Finding& finding : revisions->findings) session.outcomes.report(finding);
    return Result<>();
  });
  for (Revisions::Pair& pair : revisions->pairs) {
    const std::size_t first = review.objects.size();
    const RunSummary of_pair =
        review_in_session(caller, options, review, [&](Session& session, review::Review& part) {
          return plan_against_revision(session, options, *revisions, pair, part);
        });
    for (review::PlannedObject& object : std::span(review.objects).subspan(first)) {
      object.overlay = pair.overlay;
      if (revisions->checkout) object.location.file = revisions->checkout->as_shown(object.location.file);
    }
    summary = {summary.succeeded && of_pair.succeeded, of_pair.counters};
  }
  return summary;
}

}  // namespace kfast
