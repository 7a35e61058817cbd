#pragma once

#include <string>
#include <vector>

#include "report/output.h"
#include "review/review.h"

// A plan for people, and the parts that its Markdown has too. Lines are fit for a terminal.
namespace kfast {

void print_review(Output& output, const review::Review& review);

/// The counts of actions, and then those of effects if there are any.
std::vector<std::string> review_totals(const review::Review& review);

/// All but the unchanged ones.
std::vector<const review::PlannedObject*> riskiest_first(const review::Review& review);

/// A line for each step of a deploy. None if there is only the plain one.
std::vector<std::string> review_steps(const review::Review& review);

/// Its path, and its values as in a diff: each line starts with a blank, `-`, `+` or `@`.
std::vector<std::string> lines_of(const review::FieldChange& change);

}  // namespace kfast
