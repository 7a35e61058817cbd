#include "validate/field.h"

#include <algorithm>

#include "manifest/object.h"

namespace kfast {
namespace {

// Extends the problem's path from `value` down to `wanted`, and moves its offset along.
bool trace_path(const Value& value, const Value* wanted, Problem& problem) {
  if (&value == wanted) return true;
  const auto step_back = [&](const std::string& step, std::uint32_t offset) {
    problem.field.insert(0, step);
    if (problem.offset == kNoOffset) problem.offset = offset;
    return true;
  };
  for (const Member& member : value.members()) {
    if (!trace_path(member.value, wanted, problem)) continue;
    std::string step = "x";
    append_key(step, member.name());
    return step_back(step.substr(1), member.key.offset());
  }
  for (const Value& item : value.items()) {
    if (trace_path(item, wanted, problem))
      return step_back(fmt::format("[{}]", &item - value.items().data()), item.offset());
  }
  return false;
}

}  // namespace

bool Problems::has_errors() const {
  return std::ranges::any_of(problems_,
                             [](const Problem& problem) { return problem.severity == Severity::error; });
}

void Field::report(Severity severity, Rule rule, std::string message, std::string hint) const {
  const bool is_error = severity == Severity::error;
  std::vector<Problem>& problems = problems_->problems_;
  if (is_error) ++problems_->errors_;
  // The first of each sort is kept, since the others may be ignored.
  const auto is_alike = [&](const Problem& other) {
    return other.rule == rule && other.severity == severity;
  };
  if (problems.size() >= kMostProblems && std::ranges::any_of(problems, is_alike)) return;

  Problem problem{.severity = severity, .message = std::move(message), .hint = std::move(hint), .rule = rule};
  trace_path(problems_->root_, nearest_, problem);
  if (problem.field.starts_with('.')) problem.field.erase(0, 1);
  if (is_missing()) append_key(problem.field, missing_key_);
  problems.push_back(std::move(problem));
}

}  // namespace kfast
