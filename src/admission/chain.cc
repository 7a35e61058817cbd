#include "admission/chain.h"

#include <algorithm>

#include "admission/default_plugins.h"
#include "admission/references.h"
#include "admission/setting_kinds.h"
#include "admission/workloads.h"
#include "base/text.h"
#include "defaults/defaults.h"

namespace kfast::admission {
namespace {

bool is_error(const Problem& problem) { return problem.severity == Severity::error; }

// The server has refused these before any step sees the object.
bool is_of_decoding(const Problem& problem) {
  return problem.rule == Rule::unknown_field || problem.rule == Rule::wrong_type;
}

GroupKind kind_written_by(const Request& request) { return {request.resource.group, request.resource.kind}; }

void append_problems(std::vector<Problem>& to, std::vector<Problem>& from) {
  std::ranges::move(from, std::back_inserter(to));
}

std::optional<Judge> core_rules(KnownKinds& known, std::string_view kind, const Release& release) {
  const Resource* resource = known.resources.find("v1", kind);
  const KindSchema* schema = resource == nullptr ? nullptr : known.schemas.find("v1", kind);
  return schema == nullptr ? std::nullopt : std::optional<Judge>(std::in_place, *resource, *schema, release);
}

Request controllers_request(const Judge& rules, const Request& of_workload) {
  return {rules.resource(),
          rules.schema(),
          of_workload.release,
          of_workload.namespace_name,
          kAfterTheRun,
          {},
          true};
}

// Only a new object needs its Namespace to be there, and not on its way out.
void check_namespace(const Settings& settings, const Request& request, const Field& object) {
  constexpr GroupKind kKind{"", "Namespace"};
  if (request.namespace_name.empty() || request.old.exists() || !settings.is_complete(kKind, {})) return;
  const Setting* found = settings.find(kKind, {}, request.namespace_name, request.stage);
  if (found != nullptr && !found->object["metadata"]["deletionTimestamp"].is_set()) return;
  object["metadata"]["namespace"].reject(Rule::missing_reference, "the Namespace {} {}",
                                         in_quotes(request.namespace_name),
                                         found == nullptr ? "does not exist" : "is being deleted");
}

}  // namespace

Chain::Chain(const Settings& settings, KnownKinds& known, const Release& release, bool must_run)
    : settings_(settings),
      must_run_(must_run),
      pods_(core_rules(known, "Pod", release)),
      claims_(core_rules(known, "PersistentVolumeClaim", release)),
      limit_ranges_(settings),
      mutating_policies_(settings, release),
      webhooks_(settings, release),
      pod_security_(settings),
      validating_policies_(settings, release),
      quotas_(settings) {}

Chain::Verdict Chain::judge(const Judge& rules, const Request& request, Value candidate) const {
  Verdict verdict{rules.find_problems(candidate, request.old)};
  std::vector<Problem>& problems = verdict.problems;
  if (std::ranges::count(problems, Rule::wrong_type, &Problem::rule) > 0) return verdict;
  if (has_steps_for(request) || (!webhooks_.empty() && std::ranges::any_of(problems, is_error))) {
    Arena arena;
    Admitted admitted =
        admit(arena, rules, request, placed_in(arena, candidate, request.namespace_name), problems);
    allow_for_repair(problems, admitted.doubt);
    // Where the server only warns of an unknown field, it goes on.
    if (std::ranges::any_of(problems,
                            [](const Problem& one) { return is_error(one) && !is_of_decoding(one); }))
      return verdict;
    verdict.charge = {.own = quotas_.usage_of(request, admitted.object),
                      .own_doubt = std::move(admitted.doubt)};
    judge_offspring(arena, request, admitted.object, verdict);
  }
  for (Problem& problem : problems) {
    if (problem.rule == Rule::name_too_long) problem.severity = severity_for_pods();
  }
  check_needs(request, candidate, problems);
  return verdict;
}

void Chain::check_needs(const Request& request, Value candidate, std::vector<Problem>& problems) const {
  Problems missing(candidate);
  if (candidate["spec"]["replicas"].integer(1) != 0 && !candidate["spec"]["suspend"].is_true())
    check_references(settings_, kind_written_by(request), request.namespace_name, missing.root());
  const bool is_new_pod = request.resource.is("", "Pod") && !request.old.exists();
  for (Problem& problem : missing.all()) {
    // The server itself refuses a Pod without its class.
    if (!is_new_pod || !is_one_of(problem.field, {"spec.priorityClassName", "spec.runtimeClassName"}))
      problem.severity = severity_for_pods();
  }
  check_namespace(settings_, request, missing.root());
  append_problems(problems, missing.all());
}

bool Chain::has_steps_for(const Request& request) const {
  const auto has_policy = [this](const Resource& resource) {
    return validating_policies_.may_match(resource) || mutating_policies_.may_match(resource);
  };
  const Resource& resource = request.resource;
  if (has_policy(resource) || !quotas_.empty() || resource.is("", "Pod") || resource.is("", "Namespace"))
    return true;
  const bool judges_pods = !pod_security_.empty() || !limit_ranges_.empty() ||
                           (pods_ && has_policy(pods_->resource())) ||
                           (claims_ && has_policy(claims_->resource()));
  return judges_pods && (is_workload(kind_written_by(request)) || resource.is("", "PodTemplate") ||
                         resource.is("", "PersistentVolumeClaim"));
}

// `problems` are those of the object as it was sent.
Chain::Admitted Chain::mutate(Arena& arena, const Judge& rules, const Request& request, Value sent,
                              std::vector<Problem>& problems) const {
  const Value plain = with_plugin_defaults(
      arena, settings_, request,
      with_defaults(arena, sent, request.resource, request.schema, request.release.minor));
  std::vector<Problem> of_policies;
  bool is_in_doubt = false;
  const Value limited = limit_ranges_.mutate(arena, request, plain);
  Value mutated = mutating_policies_.mutate(arena, request, limited, of_policies, is_in_doubt);
  // What a policy adds, such as a container, gets its share from the earlier steps.
  if (!mutated.is_shared_with(limited))
    mutated = limit_ranges_.mutate(arena, request, with_plugin_defaults(arena, settings_, request, mutated));
  if (!mutated.is_shared_with(plain)) {
    std::erase_if(problems, [](const Problem& one) { return is_error(one) && !is_of_decoding(one); });
    for (Problem& problem : rules.find_problems(mutated, request.old)) {
      if (is_error(problem) && !is_of_decoding(problem)) problems.push_back(std::move(problem));
    }
  }
  append_problems(problems, of_policies);
  const std::string_view webhook = webhooks_.first_match(request, mutated);
  return {mutated, !webhook.empty() ? fmt::format("the webhook {}", webhook)
                   : is_in_doubt    ? "a mutating policy"
                                    : ""};
}

Chain::Admitted Chain::admit(Arena& arena, const Judge& rules, const Request& request, Value sent,
                             std::vector<Problem>& problems) const {
  Admitted admitted = mutate(arena, rules, request, sent, problems);
  Problems found(admitted.object);
  const Field object = found.root();
  limit_ranges_.check(request, object);
  pod_security_.check(request, object);
  check_pod_classes(settings_, request, object);
  validating_policies_.check(request, object);
  quotas_.check(request, object);
  append_problems(problems, found.all());
  return admitted;
}

const Judge* Chain::rules_for(Value offspring) const {
  const std::optional<Judge>& rules = offspring["kind"].text() == "Pod" ? pods_ : claims_;
  return rules ? &*rules : nullptr;
}

void Chain::judge_offspring(Arena& arena, const Request& request, Value workload, Verdict& verdict) const {
  Charge& charge = verdict.charge;
  const std::vector<Offspring> all = offspring_of(arena, kind_written_by(request), workload);
  for (const Offspring& offspring : all) {
    const Judge* rules = rules_for(offspring.object);
    if (rules == nullptr) continue;
    const Request made = controllers_request(*rules, request);
    std::vector<Problem> problems;
    Admitted admitted = admit(arena, *rules, made, offspring.object, problems);
    if (charge.offspring_doubt.empty()) charge.offspring_doubt = admitted.doubt;
    if (std::ranges::none_of(problems, is_error))
      charge.of_offspring += quotas_.usage_of(made, admitted.object) *= offspring.count;
    // The server's warnings go to the controller, where nobody reads them.
    std::erase_if(problems, [](const Problem& one) { return one.severity == Severity::warning; });
    for (Problem& problem : problems) {
      const std::string_view what = made.resource.kind == "Pod" ? "Pods" : "claims";
      problem.message =
          fmt::format(fmt::runtime(is_error(problem) ? "its {} will be refused: {}" : "for its {}: {}"), what,
                      problem.message);
      allow_for_repair({&problem, 1}, admitted.doubt);
      problem.severity = std::min(problem.severity, severity_for_pods());
      problem.field = offspring.path + (problem.field.empty() ? "" : ".") + problem.field;
      verdict.problems.push_back(std::move(problem));
    }
  }
  if (!charge.of_offspring.empty() || (all.empty() && !quotas_.empty()))
    charge.of_offspring -= usage_of_old_offspring(arena, request);
}

Usage Chain::usage_of_old_offspring(Arena& arena, const Request& request) const {
  Usage usage;
  for (const Offspring& offspring : offspring_of(arena, kind_written_by(request), request.old)) {
    const Judge* rules = rules_for(offspring.object);
    if (rules == nullptr) continue;
    const Request made = controllers_request(*rules, request);
    std::vector<Problem> past;
    const Value object = mutate(arena, *rules, made, offspring.object, past).object;
    usage += quotas_.usage_of(made, object) *= offspring.count;
  }
  return usage;
}

void allow_for_repair(std::span<Problem> problems, std::string_view doubt) {
  if (doubt.empty()) return;
  for (Problem& problem : problems) {
    if (!is_error(problem) || is_of_decoding(problem)) continue;
    problem.severity = Severity::warning;
    problem.hint = fmt::format("the server refuses this unless {} repairs it", doubt);
  }
}

}  // namespace kfast::admission
