#include "admission/mutating_policies.h"

#include "admission/policy_cluster.h"
#include "defaults/defaults.h"

namespace kfast::admission {
namespace {

class MutatingPoliciesTest : public PolicyCluster {
 protected:
  static constexpr std::string_view kTwoContainers =
      R"({apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop, labels: {a: b}},
    spec: {containers: [{name: a, image: 'a:1'}, {name: b, image: 'b:1'}]}})";

  // An expression that starts with `[` is a JSON patch.
  void bind(std::string_view name, std::string_view expression, std::string_view more = "failurePolicy: Fail",
            std::string_view binding = "paramRef: null") {
    const std::string_view type =
        expression.starts_with('[') ? "JSONPatch, jsonPatch" : "ApplyConfiguration, applyConfiguration";
    add_setting(
        "MutatingAdmissionPolicy", name,
        fmt::format("matchConstraints: {}, mutations: [{{patchType: {}: {{expression: \"{}\"}}}}], {}",
                    kEverything, type, expression, more));
    add_setting("MutatingAdmissionPolicyBinding", name, fmt::format("policyName: {}, {}", name, binding));
  }

  Value mutate(std::string_view yaml = kTwoContainers) {
    const Request request = request_for(trees(yaml));
    before = with_defaults(trees.arena, trees(yaml), request.resource, request.schema, release.minor);
    std::vector<Problem> problems;
    is_in_doubt = false;
    const Value after =
        MutatingPolicies(settings).mutate(trees.arena, request, before, problems, is_in_doubt);
    said = printed(problems);
    settings = {};
    return after;
  }

  Value before;
  std::string said;
  bool is_in_doubt = false;
};

TEST_F(MutatingPoliciesTest, MergesListsByKeyAndAddsDefaults) {
  bind("p",
       "Object{spec: Object.spec{containers: [Object.spec.containers{name: 'new', image: 'n'}, "
       "Object.spec.containers{name: 'b', tty: true}]}}");
  const std::span<const Value> containers = mutate()["spec"]["containers"].items();
  ASSERT_EQ(containers.size(), 3U);
  EXPECT_TRUE(containers[0].is_shared_with(before["spec"]["containers"].items()[0]));
  EXPECT_EQ(containers[1]["imagePullPolicy"].text(), "Always");
  EXPECT_EQ(containers[2]["image"].text(), "b:1");
  EXPECT_TRUE(containers[2]["tty"].is_true());
  EXPECT_EQ(said, "");
}

TEST_F(MutatingPoliciesTest, AppliesJsonPatches) {
  bind(
      "p",
      "[JSONPatch{op: 'add', path: '/metadata/labels/' + jsonpatch.escapeKey('x.io/y'), value: object.kind}, "
      "JSONPatch{op: 'move', from: '/metadata/labels/a', path: '/metadata/labels/c'}, JSONPatch{op: "
      "'remove', path: '/spec/containers/0'}]");
  const Value after = mutate();
  EXPECT_EQ(after["metadata"]["labels"], trees("{x.io/y: Pod, c: b}"));
  EXPECT_EQ(after["spec"]["containers"].size(), 1U);

  bind("p",
       "[JSONPatch{op: 'remove', path: '/metadata/labels'}, JSONPatch{op: 'test', path: '/kind', value: "
       "'Job'}]");
  const Value untouched = mutate();
  EXPECT_TRUE(untouched.is_shared_with(before));
  EXPECT_EQ(said, "");
}

TEST_F(MutatingPoliciesTest, FollowsTheFailurePolicy) {
  for (const char* expression :
       {"Object{spec: Object.spec{tolerations: [Object.spec.tolerations{key: 'a'}]}}",
        "Object{spec: Object.spec{nothing: 1}}", "Object{spec: object.nothing}",
        "[JSONPatch{op: 'add', path: '/spec/volumes/-', value: 1}]"}) {
    bind("p", expression);
    mutate();
    EXPECT_TRUE(said.starts_with("error [] fails the policy p: ")) << expression;
    bind("p", expression, "failurePolicy: Ignore");
    mutate();
    EXPECT_EQ(said, "") << expression;
  }
}

TEST_F(MutatingPoliciesTest, RunsAgainAfterAChange) {
  const std::string_view count =
      "Object{metadata: Object.metadata{labels: {'count': string(size(object.spec.containers))}}}";
  const std::string_view shrink = "[JSONPatch{op: 'remove', path: '/spec/containers/0'}]";
  bind("count", count, "reinvocationPolicy: IfNeeded");
  bind("shrink", shrink);
  EXPECT_EQ(mutate()["metadata"]["labels"]["count"].text(), "1");
  EXPECT_FALSE(is_in_doubt);

  bind("count", count, "reinvocationPolicy: Never");
  bind("shrink", shrink);
  mutate();
  EXPECT_TRUE(is_in_doubt) << "the order decides";

  bind("p", "Object{metadata: Object.metadata{labels: {'a': object.metadata.labels.a + 'x'}}}",
       "reinvocationPolicy: IfNeeded");
  EXPECT_EQ(mutate()["metadata"]["labels"], trees("{a: bxx}"));

  bind("p", "[JSONPatch{op: 'remove', path: '/metadata/labels/a'}]",
       "matchConditions: [{name: a, expression: object.metadata.labels.a == 'b'}]");
  mutate();
  EXPECT_TRUE(said.starts_with("error [] fails the policy p: a condition")) << said;
}

TEST_F(MutatingPoliciesTest, DoubtsWhatItCannotCompute) {
  bind("p", "Object{metadata: Object.metadata{labels: {'by': request.userInfo.username}}}");
  mutate();
  EXPECT_TRUE(is_in_doubt && said.starts_with("note")) << said;

  const std::string_view condition = "matchConditions: [{name: a, expression: has(request.userInfo.uid)}]";
  bind("p", "Object{metadata: Object.metadata{labels: {'a': 'c'}}}", condition);
  EXPECT_EQ(mutate()["metadata"]["labels"], trees("{a: b}"));
  EXPECT_TRUE(is_in_doubt);
  bind("p", "Object{metadata: Object.metadata{labels: {'a': 'b'}}}", condition);
  mutate();
  EXPECT_FALSE(is_in_doubt);
}

TEST_F(MutatingPoliciesTest, LeavesTheValuesOfSecretsWhereTheyAre) {
  const std::string_view secret =
      "{apiVersion: v1, kind: Secret, metadata: {name: key, namespace: shop, labels: {a: b}}, data: {word: "
      "aHVudGVyMg==}}";
  for (const char* expression :
       {"Object{metadata: Object.metadata{labels: {'a': object.data.word.lowerAscii()}}}",
        "Object{metadata: Object.metadata{labels: params.data}}",
        "[JSONPatch{op: 'copy', from: '/data/word', path: '/metadata/labels/a'}]"}) {
    add(secret);
    bind("p", expression, "paramKind: {apiVersion: v1, kind: Secret}", "paramRef: {name: key}");
    EXPECT_EQ(mutate(secret)["metadata"]["labels"], trees("{a: b}")) << expression;
    EXPECT_TRUE(is_in_doubt) << expression;
  }
}

}  // namespace
}  // namespace kfast::admission
