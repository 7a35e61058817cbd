#include "admission/validating_policies.h"

#include "admission/default_plugins.h"
#include "admission/parameters.h"
#include "admission/policy_cluster.h"

namespace kfast::admission {
namespace {

constexpr std::string_view kPod =
    R"({apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop, labels: {tier: front}},
  spec: {containers: [{name: a, image: 'a:1'}, {name: b, image: 'b:latest'}, {name: c, image: 'c:1'}]}})";
constexpr std::string_view kSecret =
    "{apiVersion: v1, kind: Secret, metadata: {name: key, namespace: shop, annotations: {copy: hunter2}}, "
    "data: {word: aHVudGVyMg==}}";

class ValidatingPoliciesTest : public PolicyCluster {
 protected:
  void bind(std::string_view policy, std::string_view binding = "validationActions: [Deny]",
            std::string_view match = kEverything) {
    settings = {};
    add_setting("ValidatingAdmissionPolicy", "p", fmt::format("matchConstraints: {}, {}", match, policy));
    add_setting("ValidatingAdmissionPolicyBinding", "b", fmt::format("policyName: p, {}", binding));
  }

  std::string check(std::string_view yaml = kPod, std::string_view old = {}, Stage stage = kAfterTheRun) {
    Problems problems(trees(yaml));
    ValidatingPolicies(settings, release)
        .check(request_for(problems.root().value(), old, stage), problems.root());
    return printed(problems.all());
  }

  // "error [field]", "note []" or nothing.
  std::string verdict(std::string_view expression, std::string_view yaml = kPod, std::string_view old = {}) {
    bind(fmt::format("validations: [{{expression: \"{}\"}}]", expression));
    const std::string line = check(yaml, old);
    return line.substr(0, line.find("] ") + 1);
  }

  // "error", "note" or nothing, from a policy that refuses all that it matches.
  std::string matched(std::string_view match, std::string_view yaml = kPod, std::string_view old = {}) {
    bind(kRefusal, fmt::format("validationActions: [Deny], matchResources: {{{}}}", match));
    return std::string(cut(check(yaml, old), ' ').first);
  }

  static constexpr std::string_view kRefusal = "validations: [{expression: 'false', message: never}]";
};

TEST_F(ValidatingPoliciesTest, BlamesTheFieldThatDecided) {
  EXPECT_EQ(verdict("object.spec.containers.all(c, !c.image.endsWith('latest'))"),
            "error [spec.containers[1].image]");
  EXPECT_EQ(verdict("object.spec.containers.filter(c, c.name == 'b').size() == 0"),
            "error [spec.containers[1].name]");
  EXPECT_EQ(verdict("object.spec.containers.exists(c, c.name == 'z')"), "error [spec.containers]");
  EXPECT_EQ(verdict("has(object.metadata.labels.team) || object.kind != 'Pod'"),
            "error [metadata.labels.team]");
  EXPECT_EQ(verdict("object.spec.containers[0].ports.size() > 0"), "error [spec.containers[0].ports]");
}

TEST_F(ValidatingPoliciesTest, SeesTheRequest) {
  EXPECT_EQ(verdict("request.operation == 'CREATE' && oldObject == null && params == null && "
                    "request.namespace == 'shop' && request.name == 'web' && request.resource.resource == "
                    "'pods' && !has(request.subResource)"),
            "");
  EXPECT_EQ(verdict("request.operation == 'UPDATE' && oldObject.spec == object.spec", kPod, kPod), "");
  EXPECT_EQ(verdict("object.?spec.?hostPID.orValue(false) == false && object.spec != 1 && !(1 in "
                    "object.metadata.labels) && namespaceObject.metadata.name == 'shop'"),
            "");
}

TEST_F(ValidatingPoliciesTest, NotesWhatOnlyTheServerKnows) {
  for (const char* expression :
       {"request.userInfo.username == 'me'", "authorizer.group('').resource('pods').check('get').allowed()",
        "has(object.metadata.uid)", "object.status.phase == 'Pending'",
        "has(namespaceObject.metadata.labels.env)", "future(1)"}) {
    EXPECT_EQ(verdict(expression), "note []") << expression;
    EXPECT_EQ(verdict(fmt::format("{} || true", expression)), "") << expression;
    EXPECT_EQ(verdict(fmt::format("{} || object.nothing", expression)), "note []") << expression;
  }
}

TEST_F(ValidatingPoliciesTest, DoesNotMissWhatTheServerAllocates) {
  const std::string_view service =
      "{apiVersion: v1, kind: Service, spec: {type: NodePort, ports: [{port: 1}, {port: 2, nodePort: "
      "30000}]}}";
  EXPECT_EQ(verdict("object.spec.clusterIP != 'None'", service), "note []");
  EXPECT_EQ(verdict("object.spec.ports.all(p, p.nodePort >= 30000)", service), "note []");
  EXPECT_EQ(verdict("object.spec.ports.all(p, p.nodePort > 30000)", service),
            "error [spec.ports[1].nodePort]");
  const std::string_view job = "{apiVersion: batch/v1, kind: Job, spec: {template: {}}}";
  EXPECT_EQ(verdict("size(object.spec.template.metadata.labels) == 4", job), "");
  EXPECT_EQ(verdict("has(object.spec.selector)", job), "note []");
  EXPECT_EQ(verdict("oldObject.metadata.uid != '' && oldObject.status.phase != ''", kPod, kPod), "note []");
}

TEST_F(ValidatingPoliciesTest, ComputesVariablesOnlyWhenRead) {
  bind(
      R"(variables: [{name: bad, expression: object.nothing}, {name: all, expression: object.spec.containers}, {name: count, expression: size(variables.all)}],
          validations: [{expression: variables.count < 3, messageExpression: "string(variables.count) + ' are too many'"}])");
  EXPECT_EQ(check(), "error [spec.containers] breaks the policy p: 3 are too many");
  bind("variables: [{name: loop, expression: variables.loop}], validations: [{expression: variables.loop}]");
  EXPECT_TRUE(check().starts_with("note"));
}

TEST_F(ValidatingPoliciesTest, FollowsActionsAndFailurePolicy) {
  bind(kRefusal, "validationActions: [Warn, Audit]");
  EXPECT_EQ(check(), "warning [] breaks the policy p: never");
  bind(kRefusal, "validationActions: [Audit]");
  EXPECT_EQ(check(), "");
  bind("validations: [{expression: object.nothing}]");
  EXPECT_EQ(check(), "error [nothing] fails the policy p: object.nothing (there is no key nothing)");
  bind("failurePolicy: Ignore, validations: [{expression: object.nothing}]");
  EXPECT_EQ(check(), "");
}

TEST_F(ValidatingPoliciesTest, TestsConditions) {
  const auto with_conditions = [&](std::string_view first, std::string_view second) {
    bind(fmt::format("matchConditions: [{{name: a, expression: '{}'}}, {{name: b, expression: '{}'}}], {}",
                     first, second, kRefusal));
    return std::string(cut(check(), ':').first);
  };
  EXPECT_EQ(with_conditions("true", "true"), "error [] breaks the policy p");
  EXPECT_EQ(with_conditions("object.nothing", "false"), "");
  EXPECT_EQ(with_conditions("true", "object.nothing"), "error [nothing] fails the policy p");
  EXPECT_EQ(with_conditions("has(request.userInfo.uid)", "true"),
            "note [] the policy p is not checked, since it reads what only the server knows");
}

TEST_F(ValidatingPoliciesTest, MatchesRules) {
  const auto rule = [](std::string_view resources, std::string_view more = "operations: [CREATE]") {
    return fmt::format("[{{apiGroups: ['*'], apiVersions: [v1], resources: [{}], {}}}]", resources, more);
  };
  EXPECT_EQ(matched("resourceRules: " + rule("pods/*")), "error");
  EXPECT_EQ(matched("resourceRules: " + rule("pods/status, services")), "");
  EXPECT_EQ(matched("resourceRules: " + rule("pods"), kPod, kPod), "");
  EXPECT_EQ(matched("resourceRules: " + rule("'*'", "operations: ['*'], scope: Cluster")), "");
  EXPECT_EQ(matched("excludeResourceRules: " + rule("pods", "operations: ['*'], resourceNames: [web]")), "");
  EXPECT_EQ(matched("excludeResourceRules: " + rule("pods", "operations: ['*'], resourceNames: [db]")),
            "error");
  EXPECT_EQ(matched("", "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy}"),
            "");

  const std::string_view scaler = "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler}";
  bind(kRefusal, "validationActions: [Deny]", "{resourceRules: " + rule("'*'") + "}");
  EXPECT_TRUE(check(scaler).starts_with("note"));
  EXPECT_EQ(matched("matchPolicy: Exact, resourceRules: " + rule("'*'"), scaler), "");
}

TEST_F(ValidatingPoliciesTest, MatchesSelectors) {
  EXPECT_EQ(matched("objectSelector: {matchLabels: {tier: back}}"), "");
  EXPECT_EQ(
      matched("objectSelector: {matchLabels: {tier: back}}", kPod, "{metadata: {labels: {tier: back}}}"),
      "error");
  EXPECT_EQ(matched("namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: shop}}"), "error");
  EXPECT_EQ(matched("namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: other, env: prod}}"), "");
  EXPECT_EQ(matched("namespaceSelector: {matchExpressions: [{key: env, operator: DoesNotExist}]}"), "note");
  settings.mark_complete(kNamespaceKind, "");
  EXPECT_TRUE(check().starts_with("error"));
  add("{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {env: prod}}}", 5);
  EXPECT_EQ(check(), "");
  EXPECT_TRUE(check(kPod, {}, 5).starts_with("error"));
}

TEST_F(ValidatingPoliciesTest, RefusesATokenOnlyIfTheAccountIsKnown) {
  bind(
      "validations: [{expression: '!has(object.spec.volumes) && "
      "!has(object.spec.containers[1].volumeMounts)'}]");
  const std::string pod =
      to_json(with_plugin_defaults(trees.arena, settings, request_for(trees(kPod)), trees(kPod)));
  EXPECT_TRUE(check(pod).starts_with("note"));
  add("{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: shop}}");
  EXPECT_TRUE(check(pod).starts_with("error [spec.volumes]"));
}

TEST_F(ValidatingPoliciesTest, BindsOnlyLaterWrites) {
  add_setting("ValidatingAdmissionPolicy", "p",
              fmt::format("matchConstraints: {}, {}", kEverything, kRefusal), 1);
  add_setting("ValidatingAdmissionPolicyBinding", "b", "policyName: p, validationActions: [Deny]", 2);
  add_setting("ValidatingAdmissionPolicy", "p", fmt::format("matchConstraints: {}", kEverything), 3);
  EXPECT_EQ(check(kPod, {}, 2), "");
  EXPECT_EQ(check(kPod, {}, 3), "error [] breaks the policy p: never");
  EXPECT_EQ(check(kPod, {}, 4), "");
}

TEST_F(ValidatingPoliciesTest, FindsParameters) {
  const std::string_view policy =
      "paramKind: {apiVersion: v1, kind: ConfigMap}, validations: [{expression: params.data.ok == 'y', "
      "messageExpression: params.metadata.name}]";
  bind(policy, "validationActions: [Warn], paramRef: {name: one, parameterNotFoundAction: Deny}");
  EXPECT_TRUE(check().starts_with("note"));
  settings.mark_complete({"", "ConfigMap"}, "shop");
  EXPECT_TRUE(check().starts_with("error [] fails the policy p: its parameter"));
  ASSERT_EQ(parameter_references(settings).size(), 1U);
  EXPECT_EQ(parameter_references(settings)[0].name, "one");

  bind(policy,
       "validationActions: [Deny], paramRef: {namespace: ops, selector: {matchLabels: {use: it}}, "
       "parameterNotFoundAction: Allow}");
  settings.mark_complete({"", "ConfigMap"}, "ops");
  EXPECT_EQ(check(), "");
  add("{apiVersion: v1, kind: ConfigMap, metadata: {name: one, namespace: ops, labels: {use: it}}, data: "
      "{ok: 'y'}}");
  add("{apiVersion: v1, kind: ConfigMap, metadata: {name: two, namespace: ops, labels: {use: it}}, data: "
      "{ok: 'n'}}");
  add("{apiVersion: v1, kind: ConfigMap, metadata: {name: three, namespace: ops}, data: {ok: 'n'}}");
  EXPECT_EQ(check(), "error [] breaks the policy p: two");
}

TEST_F(ValidatingPoliciesTest, KeepsSecretsOutOfMessages) {
  constexpr std::string_view kValidations = R"(validations: [
    {expression: variables.v == '', message: m, messageExpression: variables.v},
    {expression: "object.metadata[variables.v] == ''", message: other},
    {expression: 'variables.v.matches(variables.v + r"\p{Nope}") == true'}])";
  for (const std::string_view secret : {"object", "oldObject", "params"}) {
    for (const std::string_view part : {"data.word.lowerAscii()", "metadata.annotations.copy.upperAscii()"}) {
      bind(fmt::format(
               "paramKind: {{apiVersion: v1, kind: Secret}}, variables: [{{name: v, expression: {}.{}}}], {}",
               secret, part, kValidations),
           "validationActions: [Deny], paramRef: {name: key}");
      add(kSecret);
      const std::string said = to_lower(secret == "params" ? check(kPod) : check(kSecret, kSecret));
      EXPECT_TRUE(contains(said, "breaks the policy p: m\n") && contains(said, "fails the policy p: other ("))
          << said;
      EXPECT_FALSE(contains(said, "hunter") || contains(said, "ahvudg")) << said;
    }
  }
  bind("validations: [{expression: 'false', messageExpression: object.metadata.name}]");
  EXPECT_EQ(check(kSecret), "error [] breaks the policy p: key");
}

}  // namespace
}  // namespace kfast::admission
