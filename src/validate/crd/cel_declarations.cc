#include <cmath>
#include <set>

#include "base/text.h"
#include "base/utf8.h"
#include "validate/checks.h"
#include "validate/crd/schemas.h"
#include "validate/custom/cel_schema.h"

namespace kfast::rules::crd {
namespace {

constexpr double kMaxRuleEstimate = 1e7;
constexpr double kMaxSchemaEstimate = 1e8;
constexpr std::string_view kCostHint =
    "bound the lists, maps and strings with maxItems, maxProperties and maxLength";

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
  std::optional<double> repeats = 1;  // How often a value may occur, if each of them has a bound.
  bool has_old_self = true;

  [[nodiscard]] Surroundings inside(Value bound, bool keeps_identity) const {
    return {repeats && bound.is_integer() ? std::optional(*repeats * std::max(bound.number(), 0.0))
                                          : std::nullopt,
            has_old_self && keeps_identity};
  }
};

class DeclarationCheck {
 public:
  DeclarationCheck(int minor, Value old_crd) : minor_(minor) { collect_expressions(old_crd, stored_); }

  void run(const Field& schema) {
    visit(schema, cel_type_of_resource(schema.value(), types_), {});
    if (total_cost_ > kMaxSchemaEstimate)
      too_costly(schema, "has rules whose estimated cost in all", total_cost_ / kMaxSchemaEstimate);
  }

 private:
  void visit(const Field& schema, const cel::Type* type, const Surroundings& around) {
    if (type == nullptr || !schema.is_set()) return;
    for (const Field rule : schema[kCelRulesKey].items()) {
      check_rule_wording(rule, schema.value());
      check_expressions(rule, *type, around);
    }
    const Value written = schema.value();
    if (type->kind == cel::Kind::list) {
      visit(schema["items"], type->element,
            around.inside(written["maxItems"], type->order == cel::Type::Order::keyed));
    } else {
      visit(schema["additionalProperties"], type->element, around.inside(written["maxProperties"], true));
    }
    for (const auto [name, property] : schema["properties"].entries())
      visit(property, type->property(name), around);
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
    const std::uint64_t most_in_a_request = kMaxRequestBytes / (self.min_json_size + 1);
    add_cost(rule["rule"], program->least_estimated_cost() * around.repeats.value_or(most_in_a_request));
    if (const auto message = compile(rule, "messageExpression", self, cel::Kind::string)) {
      add_cost(rule["messageExpression"], message->least_estimated_cost());
    }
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

  void add_cost(const Field& expression, double cost) {
    // The server may excuse what is stored already.
    if (stored_.contains(expression.text())) return;
    if (cost > kMaxRuleEstimate)
      return too_costly(expression, "has an estimated cost that", cost / kMaxRuleEstimate);
    total_cost_ += cost;
  }

  static void too_costly(const Field& field, std::string_view subject, double factor) {
    const std::string times =
        factor > 100 ? "over 100" : fmt::format("at least {:.2f}", std::floor(factor * 100) / 100);
    field.report(Severity::error, Rule::cel_cost,
                 fmt::format("{} is {} times the server's limit", subject, times), std::string(kCostHint));
  }

  int minor_;
  std::set<std::string_view> stored_;
  cel::Types types_;
  double total_cost_ = 0;
};

}  // namespace

void check_cel_declarations(const Field& schema, int minor, Value old_crd) {
  if (has_cel_rules(schema.value())) DeclarationCheck(minor, old_crd).run(schema);
}

}  // namespace kfast::rules::crd
