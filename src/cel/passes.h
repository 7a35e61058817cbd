#pragma once

#include "cel/program.h"
#include "cel/syntax.h"

// What happens to a parsed expression, in this order.
namespace kfast::cel {

/// Binds names to variables, types and functions, and compiles constant patterns. A name that nothing
/// declares is left for the checker.
void resolve_names(Node& root, std::span<const Variable> variables);

/// Gives each node its type, as the API server's checker would.
Compiled<> check_types(Node& root, const Environment& environment, Types& types);

/// What the server refuses in constants: mixed lists, and bad patterns, templates and conversions.
Compiled<> check_literals(const Node& root, const Environment& environment);

/// Makes each name and function that nothing declares give `unchecked` in place of an error.
void excuse_undeclared(Node& root);

/// Does once what every evaluation would repeat: builds constant lists in `arena`, and picks shortcuts.
void prepare_evaluation(Node& root, Arena& arena);

Estimate estimate_cost(const Node& root, const CostModel& model);

Datum evaluate_node(const Node& root, std::span<const Datum> values, Workspace& workspace);

/// `a.b.c` for a chain of plain names, else empty.
std::string dotted_name(const Node& node);

}  // namespace kfast::cel
