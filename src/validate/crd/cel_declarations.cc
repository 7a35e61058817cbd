#include <set>

#include "base/text.h"
#include "base/utf8.h"
#include "validate/checks.h"
#include "validate/crd/cel_budget.h"
#include "validate/crd/schemas.h"
#include "validate/custom/cel_schema.h"

namespace kfast::rules::crd {
namespace {

void check_rule_wording(const Field& rule, Value schema) {
  for (const std::string_view key : {"rule", "message", "messageExpression", "fieldPath"}) {
    const std::string_view text = rule[key].text();
    if (trim(text).empty() && (key == "rule" || !text.empty())) rule[key].reject("must not be blank");
  }
  check_one_line(rule["message"]);
  if (has_line_break(rule["rule"].text()) && rule["message"].is_empty()) {
    rule["message"].reject(Rule::required_field, "is required when the rule has several lines");
  }
  if (const Field reason = rule["reason"]; reason.is_set()) {
    check_one_of(reason, reason.text(),
                 {"FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"});
  }
  const Field path = rule["fieldPath"];
  if (const auto keys = parse_field_path(path.text(), schema); !keys && !trim(path.text()).empty())
    path.reject("{}", keys.error().message);
}

void collect_expressions(Value tree, std::set<std::string_view>& expressions) {
  for (const Value rule : tree[kCelRulesKey].items())
    expressions.insert({rule["rule"].text(), rule["messageExpression"].text()});
  for (const Value item : tree.items()) collect_expressions(item, expressions);
  for (const Member& member : tree.members()) collect_expressions(member.value, expressions);
}

// What the lists and maps around a schema mean for its rules.
struct Surroundings {
  Occurrences occurrences;
  bool has_old_self = true;
  bool is_below_rules = false;
};

class DeclarationCheck {
 public:
  DeclarationCheck(const Field& root, int minor, const LiveCrd& live)
      : root_(root),
        minor_(minor),
        resource_(cel_type_of_resource(root.value(), types_, minor)),
        budget_(*resource_, live.has_same_schema) {
    collect_expressions(live.object, stored_);
  }

  void run() {
    visit(root_, resource_, {});
    budget_.check_total(root_);
  }

 private:
  void visit(const Field& schema, const cel::Type* type, Surroundings around) {
    if (type == nullptr || !schema.is_set()) return;
    for (const Field rule : schema[kCelRulesKey].items()) {
      check_rule_wording(rule, schema.value());
      check_expressions(rule, *type, around);
      around.is_below_rules = true;
    }
    const Value written = schema.value();
    if (type->kind == cel::Kind::list) {
      around.occurrences = around.occurrences.inside(*type, written["maxItems"]);
      around.has_old_self = around.has_old_self && type->order == cel::Type::Order::keyed;
      return visit(schema["items"], type->element, around);
    }
    if (written["additionalProperties"].is_set())
      around.occurrences = around.occurrences.inside(*type, written["maxProperties"]);
    visit(schema["additionalProperties"], type->element, around);
    const bool is_resource = type == resource_ || written["x-kubernetes-embedded-resource"].is_true();
    for (const auto [name, property] : schema["properties"].entries()) {
      // A resource's view of these may lack their bounds, and the server takes it only below a rule.
      const bool stands_alone =
          is_resource && !around.is_below_rules && is_one_of(name, {"apiVersion", "kind", "metadata"});
      visit(property,
            stands_alone ? cel_type_of_field(property.value(), types_, minor_) : type->property(name),
            around);
    }
  }

  void check_expressions(const Field& rule, const cel::Type& self, const Surroundings& around) {
    if (!self.is_visible()) return rule.reject("stands on a schema that gives no type to its values");
    const auto program = compile(rule, "rule", self, cel::Kind::boolean);
    if (!program) return;
    if (program->uses("oldSelf") && !around.has_old_self) {
      rule["rule"].reject("cannot use oldSelf inside a list whose x-kubernetes-list-type is not map");
    }
    if (!program->uses("oldSelf") && rule["optionalOldSelf"].is_set()) {
      rule["optionalOldSelf"].reject(Rule::forbidden_field,
                                     "is not allowed on a rule that does not use oldSelf");
    }
    const cel::CostModel model{minor_, &self};
    budget_.charge(rule["rule"], self, around.occurrences.of(self) * program->estimated_cost(model));
    // A message counts once, however often its rule may run.
    if (const auto message = compile(rule, "messageExpression", self, cel::Kind::string))
      budget_.charge(rule["messageExpression"], self, message->estimated_cost(model));
  }

  std::optional<cel::Program> compile(const Field& rule, std::string_view key, const cel::Type& self,
                                      cel::Kind result) {
    const Field field = rule[key];
    const std::string_view source = field.text();
    if (trim(source).empty()) return std::nullopt;
    // What is stored already may use libraries that are too new for a new rule.
    auto program =
        compile_for_rule(source, rule.value(), &self, types_, stored_.contains(source) ? INT32_MAX : minor_);
    if (!program) {
      const cel::Fault& fault = program.error();
      field.report(
          fault.is_certain ? Severity::error : Severity::note,
          fault.is_certain ? Rule::invalid_expression : Rule::not_checked,
          fmt::format("{} at character {}: {}", fault.is_certain ? "does not compile" : "is not checked",
                      count_characters(source.substr(0, fault.offset)) + 1, fault.message));
      return std::nullopt;
    }
    if (program->result_type().kind == result) return std::move(*program);
    field.reject(Rule::invalid_expression, "must give a {}, not {}", cel::name_of(result),
                 shortened(to_string(program->result_type()), 80));
    return std::nullopt;
  }

  Field root_;
  int minor_;
  std::set<std::string_view> stored_;
  cel::Types types_;
  const cel::Type* resource_;
  CelBudget budget_;
};

}  // namespace

void check_cel_declarations(const Field& schema, int minor, const LiveCrd& live) {
  if (has_cel_rules(schema.value())) DeclarationCheck(schema, minor, live).run();
}

}  // namespace kfast::rules::crd
