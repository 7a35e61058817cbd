#include "validate/judge.h"

#include <algorithm>

#include "validate/custom/decoding.h"
#include "validate/custom/resource_judge.h"
#include "validate/kind_rules.h"
#include "validate/newer_release.h"
#include "validate/types.h"
#include "value/edit.h"

namespace kfast {

std::vector<Finding> as_findings(std::vector<Problem> problems, const Object& manifest, Leniency leniency) {
  std::vector<Finding> findings;
  for (Problem& problem : problems) {
    const Validation validation =
        problem.rule == Rule::unknown_field ? leniency.unknown_fields : leniency.others;
    if (validation == Validation::ignore) continue;
    if (validation == Validation::warn) problem.severity = std::min(problem.severity, Severity::warning);
    findings.push_back(manifest.quoting_finding(problem.severity, problem.rule, problem.field,
                                                problem.message, problem.offset));
    findings.back().hint = std::move(problem.hint);
  }
  std::ranges::stable_sort(
      findings, {}, [](const Finding& one) { return std::pair(one.location.line, one.location.column); });
  return findings;
}

Judge::Judge(const Resource& resource, const KindSchema& schema, const Release& release)
    : resource_(resource),
      schema_(schema),
      rules_(schema.is_custom ? nullptr : rules::find_rules(resource.group, resource.kind)),
      metadata_demands_(rules::builtin_metadata_demands(resource.group, resource.kind, release.minor)),
      warnings_(resource, release.minor),
      release_(release) {}

std::vector<Finding> Judge::check(const Object& manifest, Value candidate, Value live,
                                  Leniency leniency) const {
  return as_findings(find_problems(candidate, live), manifest, leniency);
}

std::vector<Problem> Judge::find_problems(Value candidate, Value live) const {
  Problems problems(candidate);
  if (schema_.is_custom) {
    problems.all() = custom::check_resource(candidate, live, resource_, schema_, release_.minor);
  } else {
    const std::string_view api_version = candidate["apiVersion"].text();
    check_builtin(problems, api_version, live);
    if (live.exists() && problems.has_errors()) allow_for_cut_integers(problems, api_version, live);
    if (release_.may_be_emulated) allow_for_emulation(problems.all(), candidate, release_.minor);
  }
  return std::move(problems.all());
}

std::vector<Finding> Judge::check_decoding(const Object& manifest, Leniency leniency) const {
  Problems problems(manifest.root);
  if (schema_.is_custom) {
    custom::check_decoding(problems.root(), custom::Shape::of_kind(schema_), *schema_.metadata);
  } else {
    check_types(problems.root(), *schema_.root);
  }
  return as_findings(std::move(problems.all()), manifest, leniency);
}

void Judge::allow_for_cut_integers(Problems& problems, std::string_view api_version, Value live) const {
  Arena arena;
  const Value written = problems.root().value();
  Problems as_cut(with_integers_cut(arena, written, schema_.root));
  if (as_cut.root().value() == written) return;
  check_builtin(as_cut, api_version, live);
  if (as_cut.has_errors()) return;
  for (Problem& problem : problems.all()) {
    problem.severity = Severity::warning;
    problem.hint = "in an update the server drops the higher bits";
  }
}

void Judge::check_builtin(Problems& problems, std::string_view api_version, Value live) const {
  const Field object = problems.root();
  if (!check_types(object, *schema_.root)) return;
  rules::check_metadata(object["metadata"], rules_ == nullptr ? rules::kPathSegment : rules_->name_rule,
                        resource_.is_namespaced, metadata_demands_);
  if (live.exists()) rules::check_metadata_update(object["metadata"], live["metadata"]);
  const rules::Subject subject{object, api_version, release_.minor, live, schema_.root, &release_};
  if (rules_ == nullptr) {
    check_required(object, *schema_.root);
    return warnings_.check(subject, problems);
  }

  for (Problem& problem : rules::run_rules(*rules_, subject)) {
    // Many of our rules are younger than an older server.
    const bool is_in_doubt =
        release_.minor < kOldestMinor ||
        (release_.minor > kNewestMinor && may_come_of_novelty(problem, object.value(), *schema_.root));
    if (is_in_doubt) problem.severity = std::min(problem.severity, Severity::warning);
    problems.all().push_back(std::move(problem));
  }
  warnings_.check(subject, problems);
}

}  // namespace kfast
