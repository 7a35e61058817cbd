#include "base/text.h"
#include "support/judging.h"
#include "validate/custom/cel_schema.h"

// The figures for versions up to 1.34 are those of real servers.
namespace kfast {
namespace {

constexpr std::uint64_t kEndless = UINT64_MAX;

constexpr std::string_view kSizedFields = R"({type: object, properties: {
  num: {type: integer}, s: {type: string, maxLength: 50}, long: {type: string},
  choice: {type: string, enum: [a, abcdefghijklm]}, data: {type: string, format: byte, maxLength: 50},
  when: {type: string, format: date-time}, either: {x-kubernetes-int-or-string: true, maxLength: 10},
  texts: {type: array, maxItems: 8, items: {type: string, maxLength: 10}},
  numbers: {type: array, items: {type: integer}},
  labels: {type: object, maxProperties: 5, additionalProperties: {type: string, maxLength: 20}},
  rows: {type: array, maxItems: 3, items: {type: object, properties: {
    name: {type: string, maxLength: 100}, tags: {type: array, maxItems: 2, items: {type: integer}}}}}}})";

std::uint64_t estimate_of(std::string_view rule, int minor) {
  Trees trees;
  cel::Types types;
  const cel::Type* self = cel_type_of_resource(trees(kSizedFields), types, minor);
  const auto program = compile_for_rule(rule, {}, self, types);
  if (!program) ADD_FAILURE() << rule << ": " << program.error().message;
  const cel::Estimate cost = program ? program->estimated_cost({minor, self}) : cel::Estimate();
  return cost.unknown_at ? kEndless : cost.value;
}

// RULES stands for the key of a list of rules.
std::string crd_with_schemas(std::initializer_list<std::pair<std::string_view, std::string>> versions) {
  std::vector<std::string> written;
  for (const auto& [name, schema] : versions) {
    written.push_back(fmt::format("{{name: {}, served: true, storage: {}, schema: {{openAPIV3Schema: {}}}}}",
                                  name, name == "v1", schema));
    replace_all(written.back(), "RULES", "x-kubernetes-validations");
  }
  return "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: as.b.c}, "
         "spec: {group: b.c, scope: Cluster, names: {plural: as, kind: A}, versions: [" +
         join(written, ", ") + "]}}";
}

std::string cost_findings(const std::string& object, const std::string& live = {}, int minor = kServerMinor) {
  std::vector<std::string> lines;
  for (const Finding& finding : judge_yaml(object, live, minor)) {
    EXPECT_EQ(finding.rule, id_of(Rule::cel_cost)) << finding.message;
    lines.push_back(fmt::format("{} ({})", finding.message, finding.hint));
  }
  return join(lines, "\n");
}

std::string cost_findings_for_spec(const std::string& spec) {
  return cost_findings(crd_with_schemas({{"v1", "{type: object, properties: {spec: " + spec + "}}"}}));
}

// Each rule costs 1 for each item.
std::string schema_of_flags(std::uint64_t items, std::size_t rules = 1) {
  return fmt::format(
      "{{type: object, properties: {{flags: {{type: array, maxItems: {}, items: {{type: boolean, RULES: "
      "[{}]}}}}}}}}",
      items, join(std::vector<std::string>(rules, "{rule: self}"), ", "));
}

TEST(CelCost, EqualsTheServersEstimate) {
  struct Figures {
    std::string_view rule;
    std::uint64_t in_32;
    std::uint64_t in_34;
  };
  const Figures cases[] = {
      {"has(self.s)", 1, 1},
      {"self.num == 1", 2, 2},
      {"self.num > 1", 3, 3},
      {"self.when == self.when", 8, 8},
      {"self.s.matches('^[a-z]+$')", 44, 44},
      {"self.long.contains('a')", 314'575, 314'575},
      {"self.choice.contains('a')", 4, 4},
      {"self.data == self.data", 9, 9},
      {"self.either.contains('a')", 314'575, 6},
      {"self.numbers.all(i, i > 0)", 7'864'318, 7'864'318},
      {"self.texts.exists(t, t.startsWith(t))", 83, 83},
      {"self.texts.isSorted()", 42, 42},
      {"self.texts.join(', ').contains('a')", 70, 70},
      {"self.s.replace('a', 'bcd').contains('a')", 102, 102},
      {"self.s.split(',', 3).exists_one(p, true)", 50, 50},
      {"self.labels.all(k, k.contains('a'))", 23, 23},
      {"self.labels['a'].contains('a')", 11, 11},
      {"self.labels.a.contains('a')", kEndless, kEndless},
      {"self.texts.map(t, t + t).all(t, t.contains('a'))", 222, 222},
      {"self.rows.all(r, r.tags.all(t, t > 0))", 51, 51},
      {"self.rows.all(r, r.tags.all(t, t > size(r.name)))", 69, 9'621},
      {"['a', self.s].all(t, t.contains('a'))", 21, 21},
      {"self.?s.optMap(s, size(s) > 1).orValue(true)", 21, 21},
      {"self.?s.orValue('').matches('a')", kEndless, kEndless},
      {"sets.equivalent(self.texts, self.texts)", 133, 133},
      {"isIP(self.s)", 22, 22},
      {"url(self.s) == url(self.s)", 64, 64},
      {"format.uri().validate(self.s).hasValue()", 644, 644},
      {"dyn(self.s).contains('a')", kEndless, 23},
  };
  for (const auto& [rule, in_32, in_34] : cases) {
    EXPECT_EQ(estimate_of(rule, 32), in_32) << rule;
    EXPECT_EQ(estimate_of(rule, 34), in_34) << rule;
  }
}

TEST(CelCost, FollowsNewerVersions) {
  EXPECT_EQ(estimate_of("self.texts.distinct().size() > 0", 35), 2 + (8 * 8 * 2 + 11) + 2);
  EXPECT_EQ(estimate_of("self.texts.includes('a')", 37), 2 + 8 * (1 + 4));
  EXPECT_EQ(estimate_of("self.metadata.name.contains('a')", 36), 3 + 314'573);
  EXPECT_EQ(estimate_of("self.metadata.name.contains('a')", 37), 3 + 26);
}

TEST(CelCost, HoldsARuleAndASchemaToTheirLimits) {
  const auto findings = [](std::uint64_t items, std::size_t rules) {
    return cost_findings(crd_with_schemas({{"v1", schema_of_flags(items, rules)}}));
  };
  EXPECT_EQ(findings(10'000'000, 10), "");
  EXPECT_EQ(findings(10'000'001, 1),
            "has an estimated cost of 10,000,001, 1.01 times the server's limit of 10,000,000 "
            "(lower maxItems on flags)");
  EXPECT_EQ(findings(10'000'000, 11),
            "has rules that add up to an estimated cost of 110,000,000, 1.10 times the server's limit of "
            "100,000,000 (for the costliest, \"self\": lower maxItems on flags)");
}

TEST(CelCost, NamesThePlacesThatNeedABound) {
  const std::pair<std::string, std::string_view> cases[] = {
      {"{type: array, items: {type: string}, RULES: [{rule: \"self.all(s, s.contains('a'))\"}]}",
       "(set maxItems on spec and maxLength on spec[*])"},
      {"{type: object, additionalProperties: {type: string, maxLength: 99, RULES: [{rule: "
       "self.contains(self)}]}}",
       "(set maxProperties on spec)"},
      {"{type: array, maxItems: 2000, items: {type: integer}, "
       "RULES: [{rule: 'self.all(a, self.exists_one(b, a == b))'}]}",
       "(lower maxItems on spec)"},
      {"{type: integer, RULES: [{rule: 'true', messageExpression: \"'is ' + string(self)\"}]}",
       "(the server knows no size for the value at character 9; do not scan, join or loop over it)"},
  };
  for (const auto& [spec, hint] : cases) {
    const std::string findings = cost_findings_for_spec(spec);
    EXPECT_TRUE(findings.ends_with(hint)) << findings;
  }
}

TEST(CelCost, SeesTheBoundOfANameUnlessTheRootHasRules) {
  const auto findings = [](std::string_view more_fields, std::string_view more_names,
                           std::string_view rules) {
    return cost_findings(crd_with_schemas(
        {{"v1",
          fmt::format(
              "{{type: object, RULES: [{}], properties: {{{} metadata: {{type: object, properties: {{{} "
              "name: {{type: string, maxLength: 9, RULES: [{{rule: self.contains(self)}}]}}}}}}}}}}",
              rules, more_fields, more_names)}}));
  };
  EXPECT_EQ(findings("", "", ""), "");
  EXPECT_TRUE(
      contains(findings("", "", "{rule: 'true'}"), "maxLength on metadata.name (which counts only if"));
  EXPECT_EQ(findings("apiVersion: {type: string}, kind: {type: string},", "generateName: {type: string},",
                     "{rule: 'true'}"),
            "");
}

TEST(CelCost, ExcusesOnlyASchemaThatAnUpdateLeavesAlone) {
  const std::string costly = schema_of_flags(20'000'000);
  const std::string cheap = schema_of_flags(1);
  const std::string alone = crd_with_schemas({{"v1", costly}});
  const std::string mixed = crd_with_schemas({{"v1", costly}, {"v2", cheap}});
  EXPECT_EQ(cost_findings(crd_with_schemas({{"v1", costly}, {"v2", schema_of_flags(2)}}), mixed), "");
  EXPECT_NE(cost_findings(crd_with_schemas({{"v1", schema_of_flags(15'000'000)}}), alone), "");
  EXPECT_NE(cost_findings(crd_with_schemas({{"v1", costly}, {"v2", cheap}, {"v3", costly}}), mixed), "");
  // A schema that all versions share is stored once, under no name or the first.
  EXPECT_EQ(cost_findings(crd_with_schemas({{"v1", cheap}, {"v2", costly}}), alone), "");
  EXPECT_EQ(cost_findings(crd_with_schemas({{"v1", costly}, {"v2", costly}}), mixed), "");
  EXPECT_NE(cost_findings(crd_with_schemas({{"v2", costly}, {"v1", costly}}), mixed), "");
}

TEST(CelCost, HoldsADeviceSelectorToItsLimit) {
  const auto findings = [](std::string_view innermost) {
    return cost_findings(fmt::format(
        "{{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {{name: a}}, spec: {{selectors: "
        "[{{cel: "
        "{{expression: 'cel.bind(all, device.attributes, all.all(a, all.all(b, all.all(c, {}))))'}}}}]}}}}",
        innermost));
  };
  EXPECT_EQ(findings("a == b"), "");
  EXPECT_EQ(
      findings("a.contains(b)"),
      "has an estimated cost of 1,774,766, 1.78 times the server's limit of 1,000,000 (nest fewer loops)");
}

}  // namespace
}  // namespace kfast
