#include "offline/input_admission.h"

#include "merge/plan.h"
#include "plan/as_applied.h"

namespace kfast {
namespace {

admission::GroupKind kind_of_object(const Object& object) { return {object.group(), object.kind}; }

void append_findings(std::vector<Problem> problems, const Object& object, std::vector<Finding>& findings) {
  if (!problems.empty())
    std::ranges::move(as_findings(std::move(problems), object), std::back_inserter(findings));
}

}  // namespace

InputAdmission::InputAdmission(const Criteria& criteria, const Survey& survey)
    : criteria_(criteria), parameters_(survey.parameters) {
  for (const Object& object : criteria.given) parameters_.add_those_of(kind_of_object(object), object.root);
  for (const Object& object : criteria.given) {
    given_[{kind_of_object(object), namespace_of(object), object.name()}] = &object;
    if (builder_.wants(kind_of_object(object), object.root))
      builder_.add(object.root, criteria.default_namespace());
  }
}

std::vector<admission::Stage> InputAdmission::gather(std::span<const Object> objects) {
  std::vector<admission::Stage> stages;
  for (const Object& object : objects) {
    const Rank rank = rank_of(object.group(), object.kind);
    stages.push_back(stage_of(stretches_.next(rank), rank));
    if (!builder_.wants(kind_of_object(object), object.root)) continue;
    Arena arena;
    // A Namespace goes before all that is in it, wherever it stands.
    builder_.add(applied(arena, object).second, criteria_.default_namespace(),
                 rank == Rank::definition ? stage_of(0, rank) : stages.back());
  }
  return stages;
}

void InputAdmission::complete() {
  ledger_.emplace(chain_.emplace(settings_, criteria_.known, criteria_.release, criteria_.options.will_run));
}

admission::Charge InputAdmission::judge(const Object& object, const Judge& rules, admission::Stage stage,
                                        std::vector<Finding>& findings) const {
  Arena arena;
  const auto [old, candidate] = applied(arena, object);
  const admission::Request request{rules.resource(),     rules.schema(), criteria_.release,
                                   namespace_of(object), stage,          old};
  admission::Chain::Verdict verdict = chain_->judge(rules, request, candidate);
  append_findings(std::move(verdict.problems), object, findings);
  return std::move(verdict.charge);
}

void InputAdmission::charge(const Object& object, const admission::Charge& charge,
                            std::vector<Finding>& findings) {
  if (charge.own.empty() && charge.of_offspring.empty()) return;
  const std::string identity =
      fmt::format("{}/{}/{}/{}", object.group(), object.kind, namespace_of(object), object.name());
  if (object.name().empty() || charged_.insert(identity).second)
    append_findings(ledger_->charge(charge), object, findings);
}

std::string_view InputAdmission::namespace_of(const Object& object) const {
  const std::string_view written = object.namespace_name();
  const Resource* resource = criteria_.known.resources.find(object.api_version, object.kind);
  if (resource == nullptr) return written;
  return !resource->is_namespaced ? "" : written.empty() ? criteria_.default_namespace() : written;
}

std::pair<Value, Value> InputAdmission::applied(Arena& arena, const Object& object) const {
  const std::pair<Value, Value> as_new(Value(), object.root);
  if (given_.empty() || object.name().empty()) return as_new;
  const std::string_view namespace_name = namespace_of(object);
  const auto given = given_.find({kind_of_object(object), namespace_name, object.name()});
  if (given == given_.end() || given->second->api_version != object.api_version) return as_new;
  const Resource* resource = criteria_.known.resources.find(object.api_version, object.kind);
  const KindSchema* schema = criteria_.known.schemas.find(object.api_version, object.kind);
  if (resource == nullptr || schema == nullptr) return as_new;
  // What a server would refuse cannot be in the cluster, and must not excuse the same fault in the input.
  const Value written = given->second->root;
  if (!written["metadata"]["uid"].exists() &&
      std::ranges::count(Judge(*resource, *schema, criteria_.release).find_problems(written), Severity::error,
                         &Problem::severity) > 0)
    return as_new;
  const Value old = as_applied(arena, admission::placed_in(arena, written, namespace_name), *resource,
                               *schema, criteria_.release.minor);
  const Result<Plan> plan = plan_object(arena, admission::placed_in(arena, object.root, namespace_name), old,
                                        *resource, schema, {});
  return plan ? std::pair(old, plan->result) : as_new;
}

}  // namespace kfast
