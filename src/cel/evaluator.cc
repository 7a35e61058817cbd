#include "cel/evaluator.h"

#include <array>

#include "base/result.h"
#include "base/text.h"
#include "cel/collections.h"
#include "cel/comparison.h"
#include "cel/library.h"
#include "cel/passes.h"
#include "cel/printing.h"

namespace kfast::cel {
namespace {

constexpr std::size_t kMostArguments = 4;

bool takes_anything(const Type& parameter) {
  return parameter.kind == Kind::variable || parameter.kind == Kind::dyn;
}

// A list is judged by its first item, as on the server.
bool fits_parameter(Workspace& workspace, const Datum& argument, const Type& parameter) {
  if (takes_anything(parameter)) return true;
  if (!argument.is(parameter.kind)) return false;
  if (!argument.is(Kind::list) || argument.size() == 0 || takes_anything(*parameter.element)) return true;
  const Datum first = item_at(workspace, argument, 0);
  return first.failed() || first.is(parameter.element->kind);
}

// The list with every item at hand and of the wanted kind.
Datum uniform_list(Workspace& workspace, const Datum& list, Kind kind) {
  const std::vector<Datum> items = items_of(workspace, list);
  for (const Datum& item : items) {
    if (!item.is(kind)) return item.failed() ? item : Datum::unchecked("a list holds items of several types");
  }
  return workspace.list(items);
}

Datum run_overload(const Overload& overload, std::span<Datum> arguments, const Node& node,
                   Workspace& workspace) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    Datum& argument = arguments[i];
    const Type& parameter = *overload.parameters[i];
    if (parameter.kind == Kind::list && !takes_anything(*parameter.element)) {
      argument = uniform_list(workspace, argument, parameter.element->kind);
      if (argument.failed()) return argument;
    } else if (parameter.kind == Kind::string || parameter.kind == Kind::bytes ||
               parameter.kind >= Kind::url) {
      if (!takes_anything(parameter) && !workspace.spend_bytes(argument.size()))
        return Workspace::over_budget();
    }
  }
  return overload.run({workspace, arguments, node.pattern.get(), node.computed_patterns.get()});
}

Datum dispatch(const Node& node, std::span<Datum> arguments, Workspace& workspace) {
  for (const Overload* overload : node.overloads) {
    std::size_t i = 0;
    while (i < arguments.size() && fits_parameter(workspace, arguments[i], *overload->parameters[i])) ++i;
    if (i == arguments.size()) return run_overload(*overload, arguments, node, workspace);
  }
  std::vector<std::string_view> kinds;
  for (const Datum& argument : arguments) kinds.push_back(name_of(argument.kind()));
  return workspace.error(fmt::format("'{}' does not take ({})", node.name, join(kinds, ", ")));
}

Datum missing_key(Workspace& workspace, const Datum& container, const Datum& key) {
  const std::string name = shortened(scalar_text(key).value_or("such"), 60);
  if (is_object(container)) return workspace.error(fmt::format("{} is not set", unescape_property(name)));
  return workspace.error(fmt::format("there is no {} {}", container.is(Kind::list) ? "item" : "key", name));
}

}  // namespace

Datum as_condition(const Datum& datum) {
  return datum.failed() || datum.is(Kind::boolean) ? datum : Datum::error("a condition is not true or false");
}

bool Junction::add(const Datum& operand) {
  const Datum condition = as_condition(operand);
  const bool decides = !condition.failed() && condition.is_true() == decisive_;
  // What we could not evaluate might have decided, so it outranks an error.
  if (decides || condition.is(Kind::unchecked) || (condition.failed() && !result_.failed()))
    result_ = condition;
  return !decides;
}

Datum Evaluator::evaluate(const Node& node) {
  if (!workspace_.spend(1)) return Workspace::over_budget();
  switch (node.form) {
    case Form::constant:
      return node.constant;
    case Form::variable:
      return node.slot < values_.size() ? values_[node.slot] : local(node.slot);
    case Form::select:
    case Form::has:
    case Form::index:
      return access(node);
    case Form::call:
      return node.shortcut == Shortcut::equals || node.shortcut == Shortcut::differs ? compare_two(node)
                                                                                     : call(node);
    case Form::all_of:
    case Form::any_of:
      return chain(node);
    case Form::conditional: {
      const Datum condition = as_condition(evaluate(node.children[0]));
      return condition.failed() ? condition : evaluate(node.children[condition.is_true() ? 1 : 2]);
    }
    case Form::list:
    case Form::map:
      return node.constant.is(Kind::list) ? node.constant : aggregate(node);
    case Form::loop:
      return loop(node);
    case Form::name:
      break;
  }
  return Datum::error("a name is not declared");
}

Datum Evaluator::access(const Node& node) {
  const Datum container = evaluate(node.children[0]);
  // Most of what a policy does is to step into a map that has no schema.
  const bool is_plain = node.form != Form::index && container.is(Kind::map) &&
                        container.layout() == nullptr && container.tree() != nullptr &&
                        workspace_.reads() == nullptr;
  if (is_plain) {
    const Member* member = container.tree()->find(node.name);
    if (node.form == Form::has && (member == nullptr || member->value.exists()))
      return Datum::of_bool(member != nullptr);
    if (member != nullptr && !node.is_optional) return Datum::of_untyped(member->value);
  }
  return container.failed() ? container : access_any(node, container);
}

Datum Evaluator::access_any(const Node& node, Datum container) {
  const bool is_test = node.form == Form::has;
  const bool is_optional = node.is_optional || container.is(Kind::optional);
  const Datum nothing = is_test ? Datum::of_bool(false) : Datum::none();
  if (container.is(Kind::optional)) {
    if (container.size() == 0) return nothing;
    container = container.child(0);
  }
  const Datum key = node.form == Form::index ? evaluate(node.children[1]) : Datum::of_string(node.name);
  if (key.failed()) return key;
  if (container.is(Kind::hidden)) return Datum::unchecked("the value has no schema");
  if (!container.is(Kind::list) && !container.is(Kind::map) && !container.is(Kind::lazy)) {
    if (is_test || is_optional) return nothing;
    return workspace_.error(fmt::format("{} has no fields or items", name_of(container.kind())));
  }
  if (workspace_.reads() != nullptr && container.tree() != nullptr)
    workspace_.reads()->push_back({container.tree(), key});
  const std::optional<Datum> value = look_up(workspace_, container, key);
  if (!value) return is_test || is_optional ? nothing : missing_key(workspace_, container, key);
  if (is_test && !value->failed()) return Datum::of_bool(true);
  return is_optional ? workspace_.some(*value) : *value;
}

Datum Evaluator::call(const Node& node) {
  if (node.overloads.empty()) return Datum::error("a function is not declared");
  // The server settles this when it compiles, so an error on the left does not count.
  if (node.shortcut == Shortcut::in_nothing) return Datum::of_bool(false);
  std::array<Datum, kMostArguments> arguments;
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    const Datum argument = arguments[i] = evaluate(node.children[i]);
    if (argument.failed()) return argument;
    if (node.shortcut == Shortcut::negation && argument.is(Kind::boolean))
      return Datum::of_bool(argument.is_false());
    if (i == 0 && argument.is(Kind::optional) && argument.size() > 0) {
      if (node.shortcut == Shortcut::or_optional) return argument;
      if (node.shortcut == Shortcut::or_value) return argument.child(0);
    }
  }
  return dispatch(node, std::span(arguments).first(node.children.size()), workspace_);
}

Datum Evaluator::compare_two(const Node& node) {
  const Datum left = evaluate(node.children[0]);
  if (left.failed()) return left;
  const Datum right = evaluate(node.children[1]);
  if (right.failed()) return right;
  return node.shortcut == Shortcut::equals ? equal(workspace_, left, right)
                                           : unequal(workspace_, left, right);
}

Datum Evaluator::chain(const Node& node) {
  Junction junction(node.form == Form::any_of);
  for (const Node& operand : node.children) {
    if (!junction.add(evaluate(operand))) break;
  }
  return junction.result();
}

Datum Evaluator::aggregate(const Node& node) {
  std::vector<Datum> items;
  Entries entries(workspace_);
  const bool is_map = node.form == Form::map;
  for (auto child = node.children.begin(); child != node.children.end(); ++child) {
    const Datum key = is_map ? evaluate(*child++) : Datum();
    if (key.failed()) return key;
    Datum value = evaluate(*child);
    if (value.failed()) return value;
    if (child->may_be_left_out) {
      if (!value.is(Kind::optional)) return Datum::error("what follows '?' is not an optional");
      if (value.size() == 0) continue;
      value = value.child(0);
    }
    if (is_map) {
      entries.put(key, value);
    } else {
      items.push_back(value);
    }
  }
  return is_map ? entries.build() : workspace_.list(items);
}

Datum evaluate_node(const Node& root, std::span<const Datum> values, Workspace& workspace) {
  const Datum result = Evaluator(values, workspace).evaluate(root);
  return workspace.is_exhausted() ? Workspace::over_budget() : result;
}

}  // namespace kfast::cel
