#include "validate/custom/cel_rules.h"

#include <array>
#include <map>

#include "base/one_line.h"
#include "base/text.h"
#include "validate/custom/cel_schema.h"
#include "validate/custom/earlier.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

constexpr std::size_t kLongestRuleMessage = 400;
// The server, too, gives an object ten times the budget of a rule.
constexpr std::uint64_t kCelBudgetPerObject = 10 * cel::Workspace::kDefaultBudget;

struct CompiledRule {
  Value written;
  cel::Compiled<cel::Program> program;
  bool is_transition = false;
  std::optional<cel::Program> message;
  std::vector<std::string> field_path;
};

// A place in the schema with rules at it or below it.
struct RuleSite {
  std::string_view property;  // Empty for the items of a list and the values of a map.
  const cel::Type* type = nullptr;
  std::vector<CompiledRule> rules;
  std::vector<RuleSite> below;
};

CompiledRule compile_rule(Value written, Value schema, const cel::Type* self, cel::Types& types) {
  CompiledRule rule{written, compile_for_rule(written["rule"].text(), written, self, types)};
  rule.is_transition = rule.program && rule.program->uses("oldSelf");
  if (const std::string_view source = written["messageExpression"].text(); !source.empty()) {
    if (auto message = compile_for_rule(source, written, self, types)) rule.message = std::move(*message);
  }
  if (auto path = parse_field_path(written["fieldPath"].text(), schema)) rule.field_path = std::move(*path);
  return rule;
}

RuleSite compile_site(std::string_view property, Value schema, const cel::Type* type, cel::Types& types) {
  RuleSite site{property, type};
  for (const Value rule : schema[kCelRulesKey].items())
    site.rules.push_back(compile_rule(rule, schema, type, types));
  const auto descend = [&](std::string_view name, Value child, const cel::Type* child_type) {
    if (child_type == nullptr || !child_type->is_visible()) return;
    RuleSite below = compile_site(name, child, child_type, types);
    if (!below.rules.empty() || !below.below.empty()) site.below.push_back(std::move(below));
  };
  descend({}, schema[type->kind == cel::Kind::list ? "items" : "additionalProperties"], type->element);
  for (const Member& member : schema["properties"].members())
    descend(member.name(), member.value, type->property(member.name()));
  return site;
}

// Finds what the items of a list were before an update. Only in a keyed list can that be told.
class EarlierItems {
 public:
  EarlierItems(Value old_list, const cel::Type& type) : type_(type) {
    if (type.order != cel::Type::Order::keyed) return;
    for (const Value item : old_list.items())
      by_key_.emplace(custom::identity_of(item, type_.list_keys), item);
  }

  [[nodiscard]] Value of(Value item) const {
    const auto found =
        by_key_.empty() ? by_key_.end() : by_key_.find(custom::identity_of(item, type_.list_keys));
    return found == by_key_.end() ? Value() : found->second;
  }

 private:
  const cel::Type& type_;
  std::map<std::string, Value> by_key_;
};

// Equal, but for the order of keyed lists.
bool is_same_as_before(Value value, Value old, const cel::Type* type) {
  if (type == nullptr || value.size() == 0 || value.type() != old.type() || value.size() != old.size())
    return value == old;
  if (value.is_map()) {
    return std::ranges::all_of(value.members(), [&](const Member& each) {
      return is_same_as_before(each.value, old[each.name()],
                               type->element ? type->element : type->property(each.name()));
    });
  }
  if (type->order != cel::Type::Order::keyed) return value == old;
  const EarlierItems earlier(old, *type);
  return std::ranges::all_of(
      value.items(), [&](Value item) { return is_same_as_before(item, earlier.of(item), type->element); });
}

// The innermost value that has a counterpart in the live object. While it stays as it was, the server
// lets it go on breaking rules.
struct Ratchet {
  Value value;
  Value old;
  const cel::Type* type = nullptr;
  std::optional<bool> is_unchanged;

  bool excuses() {
    if (!is_unchanged) is_unchanged = old.exists() && is_same_as_before(value, old, type);
    return *is_unchanged;
  }
};

// What the CRD's author says of the rule, or else the rule itself.
std::string rule_summary(const CompiledRule& rule) {
  const std::string message = on_one_line(rule.written["message"].text(), kLongestRuleMessage);
  return message.empty() ? on_one_line(rule.written["rule"].text(), kLongestRuleMessage) : message;
}

std::string broken_rule_message(const CompiledRule& rule, std::span<const cel::Datum> values,
                                cel::Workspace& workspace) {
  if (rule.message) {
    const cel::Datum text = rule.message->evaluate(values, workspace);
    const std::string_view message = text.is(cel::Kind::string) ? trim(text.text()) : "";
    if (!message.empty() && !contains(message, "\n")) return shortened(message, kLongestRuleMessage);
  }
  return (trim(rule.written["message"].text()).empty() ? "breaks the rule " : "") + rule_summary(rule);
}

// Applies the rules to one object.
class RuleRun {
 public:
  explicit RuleRun(int minor) : minor_(minor) {}

  void visit(const RuleSite& site, const Field& field, Value old, Ratchet& outer) {
    if (!field.is_set()) return;
    Ratchet own{field.value(), old, site.type};
    Ratchet& ratchet = old.exists() ? own : outer;
    for (const CompiledRule& rule : site.rules) apply(rule, *site.type, field, old, ratchet);
    for (const RuleSite& below : site.below) {
      if (site.type->kind == cel::Kind::object) {
        visit(below, field[below.property], old[below.property], ratchet);
      } else if (site.type->kind == cel::Kind::map) {
        for (const auto [key, entry] : field.entries()) visit(below, entry, old[key], ratchet);
      } else {
        const EarlierItems earlier(old, *site.type);
        for (const Field item : field.items()) visit(below, item, earlier.of(item.value()), ratchet);
      }
    }
  }

 private:
  void apply(const CompiledRule& rule, const cel::Type& type, const Field& field, Value old,
             Ratchet& ratchet) {
    if (!rule.program) return note(rule, field, rule.program.error().message);
    const bool old_is_optional = rule.written["optionalOldSelf"].is_true();
    if (rule.is_transition && !old.is_set() && !old_is_optional) return;

    cel::Workspace workspace(std::min(budget_, cel::Workspace::kDefaultBudget), minor_);
    const Value value = field.value();
    std::array<cel::Datum, 2> values = {cel::from_manifest(workspace, value, type), cel::Datum::none()};
    if (old.is_set()) values[1] = cel::from_manifest(workspace, old, type);
    if (old.is_set() && old_is_optional) values[1] = workspace.some(values[1]);
    const cel::Datum result = rule.program->evaluate(values, workspace);

    if (result.is(cel::Kind::unchecked)) {
      note(rule, field, result.text());
    } else if (result.is(cel::Kind::error)) {
      field.reject(Rule::cel_rule, "{}, so this rule fails: {}", result.text(), rule_summary(rule));
    } else if (!result.is_true()) {
      Field blamed = field;
      for (const std::string& key : rule.field_path) blamed = blamed[key];
      const bool is_excused = !rule.is_transition && ratchet.excuses();
      blamed.report(is_excused ? Severity::warning : Severity::error, Rule::cel_rule,
                    broken_rule_message(rule, values, workspace),
                    is_excused ? "the server lets this pass only while the value stays as it is" : "");
    }
    budget_ -= std::min(budget_, workspace.spent());
  }

  // Once for each rule, however many items it runs on.
  void note(const CompiledRule& rule, const Field& field, std::string_view why) {
    if (std::ranges::find(noted_, &rule) != noted_.end()) return;
    noted_.push_back(&rule);
    field.report(Severity::note, Rule::not_checked,
                 fmt::format("a rule is not checked ({}): {}", why, rule_summary(rule)));
  }

  int minor_;
  std::uint64_t budget_ = kCelBudgetPerObject;
  std::vector<const CompiledRule*> noted_;
};

}  // namespace

struct CelRules::Compiled {
  cel::Types types;
  RuleSite root;
};

CelRules::CelRules(Value schema) {
  if (!has_cel_rules(schema)) return;
  auto compiled = std::make_shared<Compiled>();
  compiled->root = compile_site({}, schema, cel_type_of_resource(schema, compiled->types), compiled->types);
  compiled_ = std::move(compiled);
}

void CelRules::check(const Field& object, Value old, int minor) const {
  Ratchet none;
  if (compiled_) RuleRun(minor).visit(compiled_->root, object, old, none);
}

}  // namespace kfast
