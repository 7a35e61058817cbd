#include "base/text.h"
#include "cel/passes.h"
#include "cel/pattern.h"
#include "cel/printing.h"
#include "cel/unifier.h"

namespace kfast::cel {
namespace {

tl::unexpected<Fault> literal_fault(const Node& node, std::string message) {
  return tl::unexpected(Fault{node.offset, std::move(message)});
}

Compiled<> check_same_types(const Node& node) {
  const std::size_t step = node.form == Form::map ? 2 : 1;
  const auto type_at = [&](std::size_t i) {
    const Node& child = node.children[i];
    return child.may_be_left_out && child.type->element ? child.type->element : child.type;
  };
  for (std::size_t i = step; i < node.children.size(); ++i) {
    const Datum& earlier = node.children[i - step].constant;
    const Datum& later = node.children[i].constant;
    if (earlier.is(Kind::type) && later.is(Kind::type) && earlier.integer() != later.integer()) {
      return literal_fault(node.children[i], "a literal cannot hold the names of different types");
    }
    if (is_same_type(type_at(i - step), type_at(i))) continue;
    return literal_fault(node.children[i], fmt::format("a literal mixes {} and {}",
                                                       shortened(to_string(*type_at(i - step)), 80),
                                                       shortened(to_string(*type_at(i)), 80)));
  }
  return {};
}

Compiled<> check_template(const Node& text, const Node& values) {
  if (!text.constant.is(Kind::string) || values.form != Form::list) return {};
  const Result<std::vector<Clause>> clauses = parse_template(text.constant.text());
  if (!clauses) return literal_fault(text, clauses.error().message);
  if (clauses->size() - 1 != values.children.size()) {
    return literal_fault(values, fmt::format("the template takes {}", counted(clauses->size() - 1, "value")));
  }
  for (std::size_t i = 0; i < values.children.size(); ++i) {
    const Kind kind = values.children[i].type->kind;
    if (kind == Kind::dyn || (*clauses)[i].takes(kind)) continue;
    return literal_fault(values.children[i],
                         fmt::format("%{} cannot print {}", (*clauses)[i].verb, name_of(kind)));
  }
  return {};
}

Compiled<> check_constant_arguments(const Node& call) {
  if (takes_pattern(call.name) && !call.pattern && call.children[1].constant.is(Kind::string)) {
    const auto pattern = Pattern::compile(call.children[1].constant.text());
    if (!pattern)
      return tl::unexpected(
          Fault{call.children[1].offset, pattern.error().message, pattern.error().is_certain});
  }
  // The server converts constants when it compiles.
  if (is_one_of(call.name, {"bool", "int", "uint", "double", "string", "duration", "timestamp"}) &&
      call.children[0].form == Form::constant) {
    Workspace workspace;
    const Datum converted = evaluate_node(call, {}, workspace);
    if (converted.is(Kind::error)) return literal_fault(call.children[0], std::string(converted.text()));
  }
  return {};
}

Compiled<> check_literals_in(const Node& node, int minor_version, bool may_mix) {
  const bool is_call = node.form == Form::call;
  const bool is_format = is_call && node.name == "format";
  for (const Node& child : node.children) {
    Compiled<> checked = check_literals_in(child, minor_version, may_mix || is_format);
    if (!checked) return checked;
  }
  if (is_format && minor_version >= 31) return check_template(node.children[0], node.children[1]);
  if (is_call) return check_constant_arguments(node);
  return !may_mix && (node.form == Form::list || (node.form == Form::map && node.name.empty()))
             ? check_same_types(node)
             : Compiled<>();
}

}  // namespace

Compiled<> check_literals(const Node& root, const Environment& environment) {
  return check_literals_in(root, environment.minor_version, false);
}

}  // namespace kfast::cel
