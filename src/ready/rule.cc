#include "ready/rule.h"

#include <algorithm>
#include <array>

#include "base/one_line.h"
#include "base/spelling.h"
#include "base/text.h"
#include "cel/passes.h"
#include "ready/status.h"

namespace kfast::ready {
namespace {

constexpr auto kUsualFields =
    std::to_array<std::string_view>({"apiVersion", "kind", "metadata", "spec", "status"});

void collect_free_names(const cel::Node& node, std::vector<std::string>& names) {
  if (node.form == cel::Form::name && std::ranges::count(names, node.name) == 0) names.push_back(node.name);
  for (const cel::Node& child : node.children) collect_free_names(child, names);
}

// Any name may be a field of some kind, so only those are refused that are almost surely a slip.
Result<> check_field_name(const std::string& name) {
  if (is_one_of(name, {"self", "object"}))
    return fail("there is no variable {}; start from a field of the object, as in status.phase", name);
  if (std::ranges::count(kUsualFields, name) > 0 || nearest_name(name, kUsualFields).empty()) return {};
  return fail("there is no variable {}; {}", name, did_you_mean(name, kUsualFields));
}

cel::Datum to_datum(Value value, cel::Workspace& memory) {
  if (value.is_bool()) return cel::Datum::of_bool(value.is_true());
  if (value.is_integer()) return cel::Datum::of_integer(value.integer());
  if (value.is_number()) return cel::Datum::of_real(value.number());
  if (value.is_string()) return cel::Datum::of_string(value.text());
  if (!value.is_set()) return {};
  std::vector<cel::Datum> children;
  for (const Value item : value.items()) children.push_back(to_datum(item, memory));
  for (const Member& member : value.members()) {
    children.push_back(cel::Datum::of_string(member.name()));
    children.push_back(to_datum(member.value, memory));
  }
  return value.is_list() ? memory.list(children) : memory.map(children);
}

}  // namespace

Result<Expression> Expression::compile(std::string_view source, bool is_about_secrets) {
  const auto refuse = [&](const cel::Fault& fault) {
    return fail("{}, at character {} of the expression",
                is_about_secrets ? "this is not valid CEL" : fault.message, fault.offset + 1);
  };
  Arena constants;
  cel::Compiled<cel::Node> syntax = cel::parse(source, constants);
  if (!syntax) return refuse(syntax.error());
  cel::resolve_names(*syntax, {});
  std::vector<std::string> fields;
  collect_free_names(*syntax, fields);

  std::vector<cel::Variable> variables;
  for (const std::string& field : fields) {
    if (const Result<> checked = check_field_name(field); !checked) return pass_on(checked);
    variables.push_back({field});
  }
  cel::Compiled<cel::Program> program = cel::Program::compile(source, {.variables = variables});
  if (!program) return refuse(program.error());
  const cel::Type& type = program->result_type();
  if (type.kind != cel::Kind::boolean && type.kind != cel::Kind::dyn)
    return fail("the expression must give true or false, not {}", cel::to_string(type));
  return Expression(std::move(*program), std::move(fields), is_about_secrets ? "" : on_one_line(source, 160));
}

Result<bool> Expression::evaluate(Value object) const {
  // The size of the object is the server's to bound, and takes nothing from the expression's budget.
  cel::Workspace memory(UINT64_MAX);
  std::vector<cel::Datum> values;
  values.reserve(fields_.size());
  for (const std::string& field : fields_)
    values.push_back(object[field].exists() ? to_datum(object[field], memory)
                                            : memory.error("there is no " + field));
  cel::Workspace workspace;
  const cel::Datum result = program_.evaluate(values, workspace);
  if (workspace.is_exhausted()) return fail("{}", cel::Workspace::over_budget().text());
  if (result.is(cel::Kind::boolean)) return result.is_true();
  if (!result.failed()) return fail("it gives {}, not true or false", cel::name_of(result.kind()));
  return fail("{}", shown_.empty() ? "the cause could show a Secret" : result.text());
}

std::string Expression::quoted_after(std::string_view what) const {
  return shown_.empty() ? std::string(what) : fmt::format("{}: {}", what, shown_);
}

Verdict Rule::judge(Value live) const {
  if (is_outdated(live["status"], live)) return unobserved();
  const auto unanswered = [](const Result<bool>& result) {
    return waiting("its rule cannot be evaluated yet: " + result.error().message);
  };
  if (in_progress_) {
    const Result<bool> holds = in_progress_->evaluate(live);
    if (!holds) return unanswered(holds);
    if (*holds) return waiting(in_progress_->quoted_after("its rule says that it is in progress"));
  }
  if (failed_) {
    const Result<bool> holds = failed_->evaluate(live);
    if (!holds) return unanswered(holds);
    if (*holds) return failed(failed_->quoted_after("its rule says that it has failed"));
  }
  const Result<bool> holds = current_.evaluate(live);
  if (!holds) return unanswered(holds);
  return *holds ? Verdict() : waiting(current_.quoted_after("its rule does not hold yet"));
}

}  // namespace kfast::ready
