#include "validate/cluster/expressions.h"

#include <algorithm>

#include "base/text.h"
#include "cel/patch_types.h"
#include "validate/cluster/device_type.h"
#include "validate/comparisons.h"
#include "validate/cost_limit.h"

namespace kfast::rules::cluster {
namespace {

using cel::Kind;
using cel::plain;

// The typed variables that every admission expression has.
struct AdmissionTypes {
  AdmissionTypes() {
    const cel::Type* text = plain(Kind::string);
    const cel::Type* texts = types.list_of(text);
    const cel::Type* number = plain(Kind::integer);
    const cel::Type* time = plain(Kind::timestamp);
    const cel::Type* text_map = types.map_of(text, text);
    const cel::Type* kind = object({{"group", text}, {"version", text}, {"kind", text}});
    const cel::Type* resource = object({{"group", text}, {"version", text}, {"resource", text}});
    const cel::Type* user =
        object({{"username", text}, {"uid", text}, {"groups", texts}, {"extra", types.map_of(text, texts)}});
    request = object({{"kind", kind},
                      {"resource", resource},
                      {"subResource", text},
                      {"requestKind", kind},
                      {"requestResource", resource},
                      {"requestSubResource", text},
                      {"name", text},
                      {"namespace", text},
                      {"operation", text},
                      {"userInfo", user},
                      {"dryRun", plain(Kind::boolean)},
                      {"options", plain(Kind::dyn)}});
    const cel::Type* metadata = object({{"name", text},
                                        {"generateName", text},
                                        {"namespace", text},
                                        {"labels", text_map},
                                        {"annotations", text_map},
                                        {"UID", text},
                                        {"creationTimestamp", time},
                                        {"deletionGracePeriodSeconds", number},
                                        {"deletionTimestamp", time},
                                        {"generation", number},
                                        {"resourceVersion", text},
                                        {"finalizers", texts}});
    const cel::Type* condition = object({{"status", text},
                                         {"type", text},
                                         {"lastTransitionTime", time},
                                         {"message", text},
                                         {"reason", text}});
    namespace_object =
        object({{"metadata", metadata},
                {"spec", object({{"finalizers", texts}})},
                {"status", object({{"conditions", types.list_of(condition)}, {"phase", text}})}});
  }

  const cel::Type* object(std::vector<cel::Type::Property> properties) {
    std::ranges::sort(properties, {}, &cel::Type::Property::name);
    return types.keep({.kind = Kind::object, .properties = std::move(properties)});
  }

  cel::Types types;
  const cel::Type* request = nullptr;
  const cel::Type* namespace_object = nullptr;
};

std::optional<cel::Program> compile_or_reject(const Field& expression, const cel::Environment& environment) {
  const std::string_view source = trim(expression.text());
  if (source.empty()) {
    expression.reject(Rule::invalid_expression, "{}", expression.is_empty() ? "is required" : "is blank");
    return std::nullopt;
  }
  cel::Compiled<cel::Program> program = cel::Program::compile(source, environment);
  if (program) return std::move(*program);
  if (program.error().is_certain)
    expression.reject(Rule::invalid_expression, "does not compile: {}", program.error().message);
  return std::nullopt;
}

void check_expression_syntax(const Field& expression) {
  compile_or_reject(expression, {.checks_types = false});
}

}  // namespace

void check_device_expression(const Field& expression, int minor) {
  constexpr std::uint64_t kMostCost = 1'000'000;
  static const DeviceType kDevice;
  if (!check_most_bytes(expression, 10 << 10)) return;
  const cel::Variable variables[] = {{"device", kDevice.device}};
  // A feature gate gives selectors includes() one version early.
  const std::optional<cel::Program> program = compile_or_reject(
      expression, {.variables = variables, .minor_version = minor >= 36 ? INT32_MAX : 36, .has_bind = true});
  if (!program) return;
  const cel::Estimate cost = program->estimated_cost({minor, kDevice.device, "device", kDevice.attribute});
  if (cost.value > kMostCost) reject_cost(expression, cost, kMostCost, "nest fewer loops");
  if (program->result_type().kind != Kind::boolean && program->result_type().kind != Kind::dyn) {
    expression.reject(Rule::invalid_expression, "gives {}, not bool", to_string(program->result_type()));
  }
}

// Expressions that are stored already may use newer libraries. And `request.namespace` has always been
// allowed here, whereas rules of CRDs could not spell a reserved word before 1.32.
ExpressionScope::ExpressionScope(const Subject& subject, bool has_params)
    : minor_(subject.old.exists() ? INT32_MAX : std::max(subject.minor, 32)), has_params_(has_params) {}

std::optional<cel::Program> ExpressionScope::compile(const Field& expression, bool has_authorizer,
                                                     bool has_patch_types) const {
  // The interpreter lacks the authorizer's functions.
  if (has_authorizer && contains(expression.text(), "authorizer")) {
    check_expression_syntax(expression);
    return std::nullopt;
  }
  static const AdmissionTypes kTypes;
  std::vector<cel::Variable> variables = {
      {"object"}, {"oldObject"}, {"request", kTypes.request}, {"namespaceObject", kTypes.namespace_object}};
  if (has_params_) variables.push_back({"params"});
  if (!variables_.properties.empty()) variables.push_back({"variables", &variables_});
  return compile_or_reject(
      expression, {.variables = variables, .minor_version = minor_, .has_patch_types = has_patch_types});
}

// A variable keeps its type only as far as that is made of simple values, lists and maps.
const cel::Type* ExpressionScope::as_variable(const cel::Type& type) {
  if (type.kind == Kind::list) return types_.list_of(as_variable(*type.element));
  if (type.kind == Kind::map) return types_.map_of(as_variable(*type.key), as_variable(*type.element));
  return plain(type.kind != Kind::null && type.kind <= Kind::duration ? type.kind : Kind::dyn);
}

void ExpressionScope::add_variable(std::string_view name, const Field& expression) {
  const std::optional<cel::Program> program = compile(expression, true);
  has_doubtful_variable_ = has_doubtful_variable_ || !program;
  std::vector<cel::Type::Property>& all = variables_.properties;
  auto place =
      std::ranges::lower_bound(all, name, {}, [](const auto& one) { return std::string_view(one.name); });
  if (place == all.end() || place->name != name) place = all.insert(place, {std::string(name)});
  place->type = program ? as_variable(program->result_type()) : plain(Kind::dyn);
}

void ExpressionScope::check_result(const Field& expression, bool has_authorizer,
                                   std::initializer_list<Kind> kinds) const {
  const std::optional<cel::Program> program = compile(expression, has_authorizer);
  if (!program) return;
  const cel::Type& type = program->result_type();
  if (std::ranges::count(kinds, type.kind) > 0) return;
  if (type.kind != Kind::dyn)
    return expression.reject(Rule::invalid_expression, "gives {}, not {}", to_string(type),
                             name_of(*kinds.begin()));
  if (has_doubtful_variable_ && contains(expression.text(), "variables")) return;
  expression.report(
      Severity::error, Rule::invalid_expression,
      fmt::format("must give {}, but its type is not known until it runs", name_of(*kinds.begin())),
      *kinds.begin() == Kind::boolean ? "compare it with true" : "wrap it in string()");
}

void ExpressionScope::check_condition(const Field& expression) const {
  check_result(expression, true, {Kind::boolean});
}

void ExpressionScope::check_message(const Field& expression) const {
  check_result(expression, false, {Kind::string});
}

void ExpressionScope::check_audit_value(const Field& expression) const {
  check_result(expression, true, {Kind::string, Kind::null});
}

void ExpressionScope::check_patch(const Field& expression, bool is_json_patch) const {
  const std::optional<cel::Program> program = compile(expression, true, true);
  if (!program) return;
  const cel::Type& result = program->result_type();
  const bool fits = is_json_patch ? result.kind == Kind::list && result.element->name == cel::kJsonPatchType
                                  : result.name == cel::kObjectType;
  if (!fits) {
    expression.reject(Rule::invalid_expression, "gives {}, not {}", to_string(result),
                      is_json_patch ? "list(JSONPatch)" : "Object");
  }
}

void check_match_conditions(const Field& conditions, const ExpressionScope& scope) {
  check_most_items(conditions, 64);
  check_unique(conditions, "name");
  for (const Field condition : conditions.items()) {
    require_text(condition["name"], kQualifiedName);
    scope.check_condition(condition["expression"]);
  }
}

}  // namespace kfast::rules::cluster
