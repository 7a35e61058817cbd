#include "cel/program.h"

#include <algorithm>

#include "base/result.h"
#include "cel/passes.h"

namespace kfast::cel {
namespace {

bool names_variable(const Node& node, std::string_view name) {
  return (node.form == Form::variable && node.name == name) ||
         std::ranges::any_of(node.children, [&](const Node& child) { return names_variable(child, name); });
}

}  // namespace

struct Program::Parts {
  Arena constants{128};
  Types types;
  Node root;
};

Compiled<Program> Program::compile(std::string_view source, const Environment& environment) {
  auto parts = std::make_shared<Parts>();
  Compiled<Node> root = parse(source, parts->constants);
  if (!root) return pass_on(root);
  parts->root = std::move(*root);
  resolve_names(parts->root, environment.variables);
  if (environment.checks_types) {
    if (const auto typed = check_types(parts->root, environment, parts->types); !typed) return pass_on(typed);
    if (const auto sound = check_literals(parts->root, environment); !sound) return pass_on(sound);
  }
  if (environment.excuses_undeclared) excuse_undeclared(parts->root);
  prepare_evaluation(parts->root, parts->constants);
  return Program(std::move(parts));
}

Datum Program::evaluate(std::span<const Datum> values, Workspace& workspace) const {
  return evaluate_node(parts_->root, values, workspace);
}

bool Program::uses(std::string_view variable) const { return names_variable(parts_->root, variable); }

const Type& Program::result_type() const { return *parts_->root.type; }

Estimate Program::estimated_cost(const CostModel& model) const { return estimate_cost(parts_->root, model); }

}  // namespace kfast::cel
