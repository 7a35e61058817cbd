#include "ready/user_rules.h"

#include "manifest/batch.h"
#include "ready/scene.h"

namespace kfast::ready {
namespace {

std::string error_of(std::string text) {
  const Result<> added = RuleSet().add_file("r.yaml", std::move(text));
  return added ? "" : added.error().message;
}

Result<WaitPolicy> policy_of(std::string_view kind, std::string_view annotations, const RuleSet& rules = {}) {
  const Batch batch =
      parse_chunk({{"m.yaml", 1, 1},
                   fmt::format("apiVersion: v1\nkind: {}\nmetadata:\n  name: a\n  annotations: {{{}}}\n",
                               kind, annotations)},
                  {});
  return wait_policy_of(batch.objects.at(0), rules);
}

Verdict verdict_of(std::string_view expression, std::string_view object, bool is_about_secrets = false) {
  return Rule(Expression::compile(expression, is_about_secrets).value()).judge(Trees()(object));
}

TEST(UserRules, TakesEachShapeOfFile) {
  RuleSet rules;
  ASSERT_TRUE(rules.add_file("r.yaml", R"(---
- {apiVersion: a.b/v1, kind: One, current: 'true'}
---
healthCheckExprs: [{apiVersion: a.b/v1, current: 'true'}]
---
kind: Kustomization
spec: {interval: 1m, healthCheckExprs: [{apiVersion: v1, kind: Pod, current: 'true'}]}
)"));
  EXPECT_NE(rules.find("a.b", "Other"), nullptr);
  EXPECT_NE(rules.find("a.b", "One"), rules.find("a.b", "Other"));
  EXPECT_NE(rules.find("", "Pod"), nullptr);
  EXPECT_EQ(rules.find("c.d", "One"), nullptr);
}

TEST(UserRules, ReadsAFileAsWindowsSavesIt) {
  const std::string text = "---\r\n- apiVersion: v1\r\n  kind: Pod\r\n  current: >-\r\n    true\r\n";
  std::string utf16 = "\xff\xfe";
  for (const char c : text) utf16 += {c, '\0'};
  for (const std::string& bytes : {text, "\xef\xbb\xbf" + text, utf16}) {
    RuleSet rules;
    ASSERT_TRUE(rules.add_file("r.yaml", bytes));
    EXPECT_NE(rules.find("", "Pod"), nullptr);
  }
}

TEST(UserRules, SaysWhereAFileIsFaulty) {
  const std::string head = "- apiVersion: a.b/v1\n  kind: One\n";
  EXPECT_EQ(error_of(head + "  curent: 'true'"), "r.yaml:3:3: unknown key \"curent\"; did you mean current?");
  EXPECT_EQ(error_of(head), "r.yaml:1:3: the rule has no current");
  EXPECT_EQ(error_of(head + "  current: stauts.ok"),
            "r.yaml:3:12: current: there is no variable stauts; did you mean status?");
  for (const char* faulty : {"status.a ==", "size(status.a)", "status.a.frob()", "self.ok", "[a]", "3"})
    EXPECT_TRUE(error_of(head + "  current: 'true'\n  failed: " + faulty).starts_with("r.yaml:4:")) << faulty;
  EXPECT_TRUE(contains(error_of(head + "  current: a\n" + head + "  current: b"), "already"));
  EXPECT_TRUE(contains(error_of(head + "  current: a\n  current: b"), "twice"));
  for (const char* text : {"", "a: b", "[", "- 3", "- {apiVersion: a.b, current: a}"})
    EXPECT_TRUE(error_of(text).starts_with("r.yaml:")) << text;
}

TEST(UserRules, EvaluatesInFluxsOrder) {
  RuleSet rules;
  ASSERT_TRUE(rules.add_file(
      "r.yaml",
      "- {apiVersion: a.b/v1, kind: One, current: status.c, failed: status.f, inProgress: status.p}"));
  Scene scene("One.a.b");
  scene.subject.rule = rules.find("a.b", "One").get();
  EXPECT_EQ(scene.verdict("", "p: true, f: true, c: true").state, State::waiting);
  EXPECT_EQ(scene.verdict("", "p: false, f: true, c: true").state, State::failed);
  EXPECT_EQ(scene.verdict("", "p: false, f: true, observedGeneration: 1").state, State::waiting);
  EXPECT_EQ(scene.verdict("", "p: false, f: false, c: true, phase: Failed").state, State::ready);
  EXPECT_EQ(scene.verdict("", "p: false, f: false, c: false").reason, "its rule does not hold yet: status.c");
  EXPECT_TRUE(contains(scene.verdict("", "p: false, c: true").reason, "there is no key"));
}

TEST(UserRules, ReadsAnyFieldOfAnObject) {
  EXPECT_EQ(verdict_of("status.conditions.filter(e, e.type == 'Ready').all(e, e.status == 'True')",
                       "status: {conditions: [{type: Ready, status: 'True'}]}")
                .state,
            State::ready);
  EXPECT_EQ(verdict_of("report.share > 0.5 && report.?gap.orValue(0) == 0", "report: {share: 1}").state,
            State::ready);
  EXPECT_EQ(verdict_of("status.ok", "spec: {}").reason,
            "its rule cannot be evaluated yet: there is no status");
  EXPECT_EQ(verdict_of("status.ok", "status: {ok: 1}").state, State::waiting);
}

TEST(UserRules, BoundsTheCost) {
  const std::string object = fmt::format("l: [{}]", join(std::vector<std::string>(300, "1"), ","));
  EXPECT_TRUE(contains(verdict_of("l.all(a, l.all(b, l.all(c, l.all(d, a == d))))", object).reason,
                       "costs too much"));
}

TEST(UserRules, ShowsNoValueOfASecret) {
  for (const char* expression : {"data[data.key] == 'x'", "data.key != 'c2VzYW1l'", "int(data.key) > 0"}) {
    const Verdict verdict = verdict_of(expression, "data: {key: c2VzYW1l}", true);
    EXPECT_EQ(verdict.state, State::waiting);
    EXPECT_FALSE(contains(verdict.reason, "c2VzYW1l")) << verdict.reason;
  }
  EXPECT_FALSE(
      contains(policy_of("Secret", "kfast/ready-when: data.key c2VzYW1l").error().message, "c2VzYW1l"));
}

TEST(UserRules, ReadsAnnotations) {
  RuleSet rules;
  ASSERT_TRUE(rules.add_file("r.yaml", "- {apiVersion: v1, kind: Pod, current: 'true'}"));
  EXPECT_EQ(policy_of("Pod", "kfast/server-side: a", rules)->rule, rules.find("", "Pod"));
  EXPECT_NE(policy_of("Pod", "kfast/ready-when: status.ok", rules)->rule, rules.find("", "Pod"));
  EXPECT_TRUE(policy_of("Pod", "")->waits);
  EXPECT_FALSE(policy_of("Pod", "kfast/wait: 'false'")->waits);
  for (const char* faulty :
       {"kfast/wait: false", "kfast/wait: never", "kfast/ready-when: 'a =='", "kfast/readywhen: a"})
    EXPECT_TRUE(policy_of("Pod", faulty).error().message.starts_with("m.yaml:5:")) << faulty;
}

}  // namespace
}  // namespace kfast::ready
