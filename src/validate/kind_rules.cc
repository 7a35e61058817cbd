#include "validate/kind_rules.h"

#include <algorithm>

#include "base/text.h"

namespace kfast::rules {
namespace {

void drop_old_problems(std::vector<Problem>& problems, const KindRules& kind, Subject subject) {
  Problems old(subject.old);
  subject.object = old.root();
  kind.check(subject);
  std::erase_if(problems, [&](const Problem& problem) {
    return std::ranges::any_of(old.all(), [&](const Problem& other) {
      return other.field == problem.field && other.message == problem.message;
    });
  });
}

std::vector<Problem> run_once(const KindRules& kind, Subject subject) {
  Problems problems(subject.object.value());
  subject.object = problems.root();
  std::vector<Problem>& all = problems.all();
  if (kind.check != nullptr) kind.check(subject);
  if (!subject.old.exists()) return std::move(all);
  if (!all.empty()) drop_old_problems(all, kind, subject);
  const std::size_t of_object = all.size();
  if (kind.check_update != nullptr) kind.check_update(subject);
  for (Problem& problem : std::span(all).subspan(of_object)) {
    if (problem.severity == Severity::error) problem.rule = Rule::immutable_field;
  }
  return std::move(all);
}

std::vector<Problem> run_with(const GateSet& gates, const KindRules& kind, Subject subject) {
  Release release = *subject.release;
  release.on |= gates;
  subject.release = &release;
  return run_once(kind, subject);
}

// By field alone, since a gate may change the words of a message, such as a list of choices.
bool has_error_at(const std::vector<Problem>& problems, const std::string& field) {
  return std::ranges::any_of(
      problems, [&](const Problem& one) { return one.severity == Severity::error && one.field == field; });
}

// The fewest of `gates` that still lift the error.
GateSet gates_needed(GateSet gates, const Problem& error, const KindRules& kind, const Subject& subject) {
  for (std::size_t index = 0; index < gates.size(); ++index) {
    if (!gates[index]) continue;
    gates[index] = false;
    gates[index] = has_error_at(run_with(gates, kind, subject), error.field);
  }
  return gates;
}

void allow_for_gates(std::vector<Problem>& problems, const KindRules& kind, const Subject& subject) {
  const Release& release = *subject.release;
  const std::vector<Problem> with_all = run_with(release.switchable, kind, subject);
  std::vector<std::pair<Problem*, GateSet>> lifted;
  GateSet needed;
  for (Problem& problem : problems) {
    if (problem.severity != Severity::error || has_error_at(with_all, problem.field)) continue;
    // Errors of one object tend to have one cause, which spares the search among all gates.
    const bool is_known = needed.any() && !has_error_at(run_with(needed, kind, subject), problem.field);
    needed |= lifted
                  .emplace_back(&problem,
                                gates_needed(is_known ? needed : release.switchable, problem, kind, subject))
                  .second;
  }
  if (lifted.empty()) return;
  // If the gates bring errors of their own, the object is refused either way.
  const bool brings_errors = std::ranges::any_of(run_with(needed, kind, subject), [&](const Problem& one) {
    return one.severity == Severity::error && !has_error_at(problems, one.field);
  });
  for (const auto& [problem, gates] : lifted) {
    const bool may_be_on = (gates & ~release.in_doubt).none() && !brings_errors;
    problem->rule = Rule::feature_gate;
    problem->severity = may_be_on ? Severity::warning : Severity::error;
    problem->hint =
        may_be_on ? fmt::format("this passes only if the server has {} on", name_gates(gates))
                  : fmt::format("it needs {}; if that is on, say so with --feature-gates", name_gates(gates));
  }
}

std::vector<Problem> run_and_allow_for_gates(const KindRules& kind, const Subject& subject) {
  std::vector<Problem> problems = run_once(kind, subject);
  if (subject.release->switchable.any() &&
      std::ranges::count(problems, Severity::error, &Problem::severity) > 0)
    allow_for_gates(problems, kind, subject);
  return problems;
}

}  // namespace

std::vector<Problem> run_rules(const KindRules& kind, const Subject& subject) {
  if (!subject.old.exists() || kind.gates_in_use == nullptr) return run_and_allow_for_gates(kind, subject);
  Release release = *subject.release;
  release.on |= kind.gates_in_use(subject.old);
  release.switchable &= ~release.on;
  Subject update = subject;
  update.release = &release;
  return run_and_allow_for_gates(kind, update);
}

}  // namespace kfast::rules
