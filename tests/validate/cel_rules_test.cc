#include "validate/custom/cel_rules.h"

#include <array>

#include "base/text.h"
#include "support/trees.h"
#include "validate/crd/schemas.h"

namespace kfast {
namespace {

std::string cel_report(Problems& problems) {
  std::vector<std::string> lines;
  for (const Problem& each : problems.all()) {
    const char* mark = each.severity == Severity::error  ? ""
                       : each.severity == Severity::note ? "note "
                                                         : "warning ";
    lines.push_back(fmt::format("{}{}: {}", mark, each.field, each.message));
  }
  return join(lines, "\n");
}

// A resource's schema with one property, `v`. RULES stands for the key of a list of rules.
Value schema_with_v(Trees& trees, std::string v) {
  replace_all(v, "RULES", "x-kubernetes-validations");
  return trees("{type: object, properties: {v: " + v + "}}");
}

std::string cel_verdict(const std::string& schema, const std::string& value, const std::string& old = "") {
  Trees trees;
  Problems problems(trees("{v: " + value + "}"));
  CelRules(schema_with_v(trees, schema))
      .check(problems.root(), old.empty() ? Value() : trees("{v: " + old + "}"));
  return cel_report(problems);
}

std::string cel_declaration_verdict(const std::string& schema, int minor = 34, bool is_stored = false) {
  Trees trees;
  const Value root = schema_with_v(trees, schema);
  Problems problems(root);
  rules::crd::check_cel_declarations(problems.root(), minor, {is_stored ? root : Value(), is_stored});
  return cel_report(problems);
}

constexpr std::string_view kKeyedList =
    "type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], "
    "items: {type: object, properties: {k: {type: string}, num: {type: integer, RULES: [{rule: '%'}]}}}";

std::string keyed_list_with(std::string_view rule) {
  std::string schema(kKeyedList);
  replace_all(schema, "%", rule);
  return "{" + schema + "}";
}

TEST(CelRules, TypeValuesByTheirSchema) {
  const std::string pair_of_sets =
      "type: array, items: {type: array, x-kubernetes-list-type: set, items: {type: string}}";
  const std::string pair_of_keyed = "type: array, items: " + keyed_list_with("true");
  const std::string object =
      "type: object, properties: {a-b: {type: integer}, namespace: {type: string, nullable: true}}";
  const std::initializer_list<std::array<std::string, 3>> cases = {
      {"type: number", "1", "type(self) == double"},
      {"type: string, format: date-time", "'2020-01-01T01:00:00+01:00'",
       "self == timestamp('2020-01-01T00:00:00Z')"},
      {"type: string, format: date", "'2020-01-02'", "self.getDate() == 2"},
      {"type: string, format: duration", "2d", "self == duration('48h')"},
      {"type: string, format: byte", "YQ==", "self == b'a'"},
      {"x-kubernetes-int-or-string: true", "5%", "type(self) == string && self != 5"},
      {object, "{a-b: 1, namespace: null}",
       "self.a__dash__b == 1 && !has(self.__namespace__) && self == self"},
      {"type: object, additionalProperties: {type: integer, nullable: true}", "{a-b: null}", "'a-b' in self"},
      {pair_of_sets, "[[a, b], [b, a]]",
       "self[0] == self[1] && self[0] + ['b', 'c'] == ['c', 'b', 'a'] && ['b', 'a'] != self[0]"},
      {pair_of_keyed, "[[{k: a}, {k: b}], [{k: b}, {k: a}], [{k: a, num: 2}]]",
       "self[0] == self[1] && (self[0] + self[2]).map(e, e.?num.orValue(0)) == [2, 0]"},
      {"type: object, x-kubernetes-embedded-resource: true", "{kind: K, metadata: {name: a}}",
       "self.kind + self.metadata.name == 'Ka'"},
  };
  for (const auto& [schema, value, rule] : cases) {
    const std::string both = fmt::format(
        R"yaml({{{0}, RULES: [{{rule: "{1}"}}, {{rule: "!({1})", message: negated}}]}})yaml", schema, rule);
    EXPECT_EQ(cel_verdict(both, value), "v: negated") << rule;
  }
}

TEST(CelRules, WordTheirFindings) {
  const std::initializer_list<std::pair<const char*, const char*>> cases = {
      {"rule: self.a > 1", "v: breaks the rule self.a > 1"},
      {"rule: self.a > 1, message: too few, fieldPath: .a", "v.a: too few"},
      {"rule: has(self.b), message: is needed, fieldPath: \"['b']\"", "v.b: is needed"},
      {"rule: 'false', message: m, messageExpression: \"'only %d'.format([self.a])\"", "v: only 1"},
      {"rule: 'false', message: m, messageExpression: self.b", "v: m"},
      {"rule: 'false', message: m, messageExpression: \"' '\"", "v: m"},
      {"rule: self.b == 'x', message: m", "v: b is not set, so this rule fails: m"},
      {"rule: later(self), message: m", "note v: a rule is not checked (there is no function 'later'): m"},
  };
  for (const auto& [rule, expected] : cases) {
    const std::string schema = fmt::format(
        "{{type: object, properties: {{a: {{type: integer}}, b: {{type: string}}}}, RULES: [{{{}}}]}}", rule);
    EXPECT_EQ(cel_verdict(schema, "{a: 1}"), expected);
  }
}

TEST(CelRules, SkipNullsAndNoteARuleOnce) {
  EXPECT_EQ(cel_verdict("{type: integer, nullable: true, RULES: [{rule: 'false'}]}", "null"), "");
  EXPECT_EQ(cel_verdict(keyed_list_with("later()"), "[{k: a, num: 1}, {k: b, num: 1}]"),
            "note v[0].num: a rule is not checked (there is no function 'later'): later()");
}

TEST(CelRules, DoNotGuessWhatTheServerAddsToMetadata) {
  Trees trees;
  Problems problems(trees("{metadata: {name: a}}"));
  CelRules(
      trees("{type: object, x-kubernetes-validations: [{rule: size(dyn(self.metadata)) < 3, message: m}]}"))
      .check(problems.root());
  EXPECT_EQ(cel_report(problems), "note : a rule is not checked (the server adds to the metadata): m");
}

TEST(CelRules, FollowTheVersionOfKubernetes) {
  Trees trees;
  const CelRules rules(schema_with_v(
      trees,
      "{type: object, properties: {a: {type: string, nullable: true}}, RULES: [{rule: self == self}]}"));
  for (const int minor : {33, 34}) {
    Problems problems(trees("{v: {a: null}}"));
    rules.check(problems.root(), {}, minor);
    EXPECT_EQ(problems.has_errors(), minor == 33);
  }
}

TEST(CelRules, CompareWithTheOldValue) {
  const std::string growing = keyed_list_with("self > oldSelf");
  EXPECT_EQ(cel_verdict(growing, "[{k: a, num: 1}]"), "");
  EXPECT_EQ(cel_verdict(growing, "[{k: c, num: 0}, {k: b, num: 5}, {k: a, num: 2}]",
                        "[{k: a, num: 1}, {k: b, num: 5}]"),
            "v[1].num: breaks the rule self > oldSelf");
  const std::string optional =
      "{type: integer, RULES: [{rule: self == oldSelf.orValue(0), optionalOldSelf: true, message: m}]}";
  EXPECT_EQ(cel_verdict(optional, "1"), "v: m");
  EXPECT_EQ(cel_verdict(optional, "1", "1"), "");
}

TEST(CelRules, ExcuseValuesThatDidNotChange) {
  EXPECT_EQ(cel_verdict(keyed_list_with("self > 9"), "[{k: b, num: 3}, {k: a, num: 1}]",
                        "[{k: a, num: 1}, {k: b, num: 2}]"),
            "v[0].num: breaks the rule self > 9\nwarning v[1].num: breaks the rule self > 9");
  const std::string atomic =
      "{type: array, items: {type: integer, RULES: [{rule: 9 / self < 2, message: m}]}}";
  EXPECT_EQ(cel_verdict(atomic, "[1]", "[1]"), "warning v[0]: m");
  EXPECT_EQ(cel_verdict(atomic, "[1, 9]", "[1]"), "v[0]: m");
  EXPECT_EQ(cel_verdict(atomic, "[0]", "[0]"), "v[0]: division by zero, so this rule fails: m");
}

TEST(CelDeclarations, RefuseBadRules) {
  const std::initializer_list<std::pair<const char*, const char*>> cases = {
      {"rule: self.size > 0, fieldPath: .size, reason: FieldValueForbidden, messageExpression: \"'m'\"", ""},
      {"rule: self.sise > 0",
       "rule: does not compile at character 6: there is no field 'sise'; did you mean 'size'?"},
      {"rule: self.size = 0", "rule: does not compile at character 11: unexpected '='"},
      {"rule: self.size == ''", "rule: does not compile at character 11: '==' does not take (int, string)"},
      {"rule: has(self.any)",
       "rule: does not compile at character 10: rules cannot see 'any', whose schema gives no type"},
      {"rule: self.size", "rule: must give a bool, not int"},
      {"rule: ' '", "rule: must not be blank"},
      {"rule: 'true', message: \"a\\nb\"", "message: must be one line"},
      {"rule: \"true ||\\nfalse\"", "message: is required when the rule has several lines"},
      {"rule: 'true', messageExpression: self.size", "messageExpression: must give a string, not int"},
      {"rule: 'true', fieldPath: size", "fieldPath: must be made of steps such as .name and ['name']"},
      {"rule: 'true', fieldPath: .size.x", "fieldPath: names 'x', which the schema does not have there"},
      {"rule: 'true', optionalOldSelf: false",
       "optionalOldSelf: is not allowed on a rule that does not use oldSelf"},
      {"rule: 'true', messageExpression: \"'is ' + string(self.size)\"",
       "messageExpression: has an estimated cost without bound, over the server's limit of 10,000,000"},
  };
  for (const auto& [rule, expected] : cases) {
    const std::string verdict = cel_declaration_verdict(fmt::format(
        "{{type: object, properties: {{size: {{type: integer}}, any: {{}}}}, RULES: [{{{}}}]}}", rule));
    EXPECT_EQ(cut(verdict, ']').second.substr(verdict.empty() ? 0 : 1), expected) << rule;
  }
}

TEST(CelDeclarations, AllowOldSelfOnlyWhereItemsKeepTheirIdentity) {
  EXPECT_EQ(cel_declaration_verdict(keyed_list_with("self == oldSelf")), "");
  EXPECT_TRUE(contains(
      cel_declaration_verdict("{type: array, items: {type: integer, RULES: [{rule: self == oldSelf}]}}"),
      "cannot use oldSelf"));
}

TEST(CelDeclarations, LetStoredRulesUseNewerLibraries) {
  const std::string schema = "{type: string, RULES: [{rule: isSemver(self)}]}";
  EXPECT_TRUE(contains(cel_declaration_verdict(schema, 33), "from Kubernetes 1.34 on"));
  EXPECT_EQ(cel_declaration_verdict(schema, 33, true), "");
}

}  // namespace
}  // namespace kfast
