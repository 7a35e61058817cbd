#include "validate/judge.h"

#include <algorithm>

#include "schema/release.h"
#include "validate/custom/decoding.h"
#include "validate/custom/resource_judge.h"
#include "validate/types.h"

namespace kfast {
namespace {

// What the live object gets away with, by its age or by a feature gate, an update may keep.
void forgive_old_problems(Problems& problems, std::size_t first, const rules::KindRules& kind,
                          rules::Subject subject) {
  Problems old(subject.old);
  subject.object = old.root();
  kind.check(subject);
  const auto is_old = [&](const Problem& problem) {
    return std::ranges::any_of(old.all(), [&](const Problem& other) {
      return other.field == problem.field && other.message == problem.message;
    });
  };
  std::vector<Problem>& all = problems.all();
  all.erase(std::remove_if(all.begin() + static_cast<std::ptrdiff_t>(first), all.end(), is_old), all.end());
}

std::vector<Finding> as_findings(Problems& problems, const Object& manifest, Leniency leniency) {
  std::vector<Finding> findings;
  for (Problem& problem : problems.all()) {
    const Validation validation = problem.is_unknown_field ? leniency.unknown_fields : leniency.others;
    if (validation == Validation::ignore) continue;
    if (validation == Validation::warn) problem.severity = std::min(problem.severity, Severity::warning);
    findings.push_back(
        manifest.quoting_finding(problem.severity, problem.field, problem.message, problem.offset));
    findings.back().hint = std::move(problem.hint);
  }
  std::ranges::stable_sort(
      findings, {}, [](const Finding& one) { return std::pair(one.location.line, one.location.column); });
  return findings;
}

}  // namespace

Judge::Judge(const Resource& resource, const KindSchema& schema, int minor)
    : resource_(resource),
      schema_(schema),
      rules_(schema.is_custom ? nullptr : rules::find_rules(resource.group, resource.kind)),
      metadata_demands_(rules::builtin_metadata_demands(resource.group, resource.kind, minor)),
      minor_(minor) {}

std::vector<Finding> Judge::check(const Object& manifest, Value candidate, Value live,
                                  Leniency leniency) const {
  Problems problems(candidate);
  if (schema_.is_custom) {
    problems.all() = custom::check_resource(candidate, live, resource_, schema_, minor_);
  } else {
    check_builtin(problems, manifest.api_version, live);
  }

  return as_findings(problems, manifest, leniency);
}

std::vector<Finding> Judge::check_decoding(const Object& manifest, Leniency leniency) const {
  Problems problems(manifest.root);
  if (schema_.is_custom) {
    custom::check_decoding(problems.root(), custom::Shape::of_kind(schema_), *schema_.metadata);
  } else {
    check_types(problems.root(), *schema_.root);
  }
  return as_findings(problems, manifest, leniency);
}

void Judge::check_builtin(Problems& problems, std::string_view api_version, Value live) const {
  const Field object = problems.root();
  if (!check_types(object, *schema_.root)) return;
  rules::check_metadata(object["metadata"], rules_ == nullptr ? rules::kPathSegment : rules_->name_rule,
                        resource_.is_namespaced, metadata_demands_);
  if (live.exists()) rules::check_metadata_update(object["metadata"], live["metadata"]);
  if (rules_ == nullptr) return check_required(object, *schema_.root);

  const std::size_t certain = problems.all().size();
  const rules::Subject subject{object, api_version, minor_, live, schema_.root};
  if (rules_->check != nullptr) rules_->check(subject);
  if (live.exists() && problems.all().size() > certain)
    forgive_old_problems(problems, certain, *rules_, subject);
  if (rules_->check_update != nullptr && live.exists()) rules_->check_update(subject);
  if (minor_ <= kNewestMinor && minor_ >= kOldestMinor) return;
  for (Problem& problem : std::span(problems.all()).subspan(certain)) {
    problem.severity = std::min(problem.severity, Severity::warning);
  }
}

}  // namespace kfast
