#include "manifest/metadata.h"
#include "merge/migration.h"
#include "merge/plan.h"
#include "schema/known_kinds.h"
#include "support/trees.h"

namespace kfast {
namespace {

class RightState : public testing::Test {
 protected:
  RightState() { known.use_builtin(kDefaultMinor); }

  // `type` is as in "apps/v1 Deployment", and `fields` are those beside the metadata.
  Value object(std::string_view type, std::string_view fields) {
    const std::size_t space = type.find(' ');
    const Value given = yaml(fmt::format("{{apiVersion: {}, kind: {}, {}}}", type.substr(0, space),
                                         type.substr(space + 1), fields));
    return with(yaml.arena, given, {"metadata", "name"}, Value::of_string("a"));
  }

  const KindSchema* schema_of(Value one) {
    return known.schemas.find(one["apiVersion"].text(), one["kind"].text());
  }

  Value annotated(Value live, Value original) {
    const Value created = plan_object(yaml.arena, original, {}, {}, nullptr, {})->body;
    return with_annotation(yaml.arena, live, kLastApplied, annotation(created, kLastApplied));
  }

  Plan planned(std::string_view type, std::string_view original, std::string_view modified,
               std::string_view live) {
    const Value manifest = object(type, modified);
    return plan_object(yaml.arena, manifest, annotated(object(type, live), object(type, original)), {},
                       schema_of(manifest), {})
        .value();
  }

  Value server_side_body(Value manifest, std::string group) {
    const Resource resource{.group = std::move(group), .kind = std::string(manifest["kind"].text())};
    return plan_object(yaml.arena, manifest, {}, resource, nullptr, {.server_side_manager = "kubectl"})->body;
  }

  Trees yaml;
  KnownKinds known;
};

TEST_F(RightState, AnAccountChangesUnderBothItsNames) {
  const auto result = [&](std::string_view original, std::string_view modified) {
    const auto spec = [](std::string_view fields) {
      return fmt::format("template: {{spec: {{{}}}}}", fields);
    };
    return planned("v1 PodTemplate", spec(original), spec(modified),
                   spec("serviceAccountName: a, serviceAccount: a"))
        .result["template"]["spec"];
  };
  EXPECT_EQ(result("serviceAccountName: a", ""), yaml("{}"));
  EXPECT_EQ(result("serviceAccountName: a", "serviceAccountName: ''"), yaml("{}"));
  EXPECT_EQ(result("serviceAccount: a", ""), yaml("{}"));
  EXPECT_EQ(result("serviceAccount: a", "serviceAccount: b"),
            yaml("{serviceAccountName: b, serviceAccount: b}"));
  EXPECT_EQ(result("serviceAccount: a", "serviceAccountName: a"),
            yaml("{serviceAccountName: a, serviceAccount: a}"));
  EXPECT_EQ(result("", ""), yaml("{serviceAccountName: a, serviceAccount: a}"));
}

TEST_F(RightState, APodKeepsTheAccountThatAdmissionGaveIt) {
  const Plan plan = planned("v1 Pod", "spec: {serviceAccountName: null}", "spec: {serviceAccountName: null}",
                            "spec: {serviceAccountName: default, serviceAccount: default}");
  EXPECT_EQ(plan.result["spec"]["serviceAccount"].text(), "default");
}

TEST_F(RightState, EitherOrFieldsEndAsTheManifestSays) {
  const auto restores = [&](std::string_view type, std::string_view manifest, std::string_view edited) {
    const Value result = planned(type, manifest, manifest, edited).result;
    EXPECT_EQ(with(yaml.arena, result, {"metadata", "annotations"}, {}), object(type, manifest));
  };
  const auto in_container = [&](std::string_view one, std::string_view other) {
    const auto spec = [](std::string_view fields) {
      return fmt::format("spec: {{containers: [{{name: c, {}}}]}}", fields);
    };
    restores("v1 Pod", spec(one), spec(other));
    restores("v1 Pod", spec(other), spec(one));
  };
  in_container("env: [{name: A, value: ''}]", "env: [{name: A, valueFrom: {fieldRef: {fieldPath: x}}}]");
  in_container("env: [{name: A, valueFrom: {secretKeyRef: {key: k}}}]",
               "env: [{name: A, valueFrom: {configMapKeyRef: {key: k}}}]");
  in_container("envFrom: [{secretRef: {name: s}}]", "envFrom: [{configMapRef: {name: s}}]");
  in_container("livenessProbe: {grpc: {port: 1}}", "livenessProbe: {tcpSocket: {port: 1}}");
  in_container("lifecycle: {preStop: {sleep: {seconds: 1}}}", "lifecycle: {preStop: {exec: {command: [x]}}}");
  in_container("volumeMounts: [{mountPath: /a, subPath: b}]",
               "volumeMounts: [{mountPath: /a, subPathExpr: b}]");
  in_container("securityContext: {seccompProfile: {type: RuntimeDefault}}",
               "securityContext: {seccompProfile: {type: Localhost, localhostProfile: p}}");
  restores("v1 Pod", "spec: {volumes: [{name: v, emptyDir: {}}]}", "spec: {volumes: [{name: v, nfs: {}}]}");
  restores("policy/v1 PodDisruptionBudget", "spec: {maxUnavailable: 0}", "spec: {minAvailable: 1}");
  restores("networking.k8s.io/v1 Ingress", "spec: {defaultBackend: {service: {port: {name: web}}}}",
           "spec: {defaultBackend: {service: {port: {number: 80}}}}");
  restores("apps/v1 StatefulSet", "spec: {updateStrategy: {type: OnDelete}}",
           "spec: {updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}}");
  restores("apps/v1 StatefulSet", "spec: {updateStrategy: {rollingUpdate: {partition: 1}}}",
           "spec: {updateStrategy: {type: OnDelete}}");
  restores("v1 ConfigMap", "data: {a: b}, binaryData: {c: ZA==}", "binaryData: {a: Yg==, c: ZA==}");
}

TEST_F(RightState, AnAlternativeThatIsSwitchedOffDeletesNothing) {
  constexpr std::string_view kManifest = "spec: {insecureSkipTLSVerify: false}";
  const Plan plan =
      planned("apiregistration.k8s.io/v1 APIService", kManifest, kManifest, "spec: {caBundle: YQ==}");
  EXPECT_EQ(plan.result["spec"]["caBundle"].text(), "YQ==");
}

TEST_F(RightState, ANamedPortTakesItsNewNumber) {
  const auto ports = [&](std::string_view modified, std::string_view live) {
    return planned("v1 Service", "spec: {}", fmt::format("spec: {{ports: {}}}", modified),
                   fmt::format("spec: {{ports: {}}}", live))
        .result["spec"]["ports"];
  };
  EXPECT_EQ(ports("[{name: a, port: 2}]", "[{name: a, port: 1}, {name: b, port: 3}]"),
            yaml("[{name: a, port: 2}, {name: b, port: 3}]"));
  EXPECT_EQ(ports("[{port: 2}]", "[{port: 1}]"), yaml("[{port: 2}]"));
  EXPECT_EQ(ports("[{name: a, port: 2}]", "[{name: a, port: 1}, {name: b, port: 1, protocol: UDP}]"),
            yaml("[{name: a, port: 2}, {name: b, port: 1, protocol: UDP}]"));
  const Plan pod =
      planned("v1 Pod", "spec: {}", "spec: {containers: [{name: c, ports: [{containerPort: 2}]}]}",
              "spec: {containers: [{name: c, ports: [{containerPort: 1}]}]}");
  EXPECT_EQ(pod.result["spec"]["containers"].items()[0]["ports"].size(), 2U);
}

TEST_F(RightState, ServerSetMetadataIsNeverDeleted) {
  constexpr std::string_view kExported = "metadata: {resourceVersion: '1', uid: u, generation: 1}";
  for (const std::string_view type : {"v1 ConfigMap", "example.com/v1 Queue"})
    EXPECT_EQ(planned(type, kExported, "metadata: {}", kExported).body["metadata"].size(), 1U) << type;
}

TEST_F(RightState, AnAggregatedRoleKeepsItsRules) {
  constexpr std::string_view kRole = "rbac.authorization.k8s.io/v1 ClusterRole";
  constexpr std::string_view kManifest = "aggregationRule: {}, rules: []";
  constexpr std::string_view kLive = "aggregationRule: {}, rules: [{verbs: [get]}]";
  EXPECT_EQ(planned(kRole, kManifest, kManifest, kLive).action, Plan::Action::nothing);
  EXPECT_EQ(planned(kRole, kManifest, "aggregationRule: {}", kLive).result["rules"].size(), 1U);
  EXPECT_EQ(planned(kRole, kManifest, "rules: []", kLive).result["rules"].size(), 0U);
  EXPECT_FALSE(server_side_body(object(kRole, kManifest), "rbac.authorization.k8s.io")["rules"].exists());
}

TEST_F(RightState, ServerSideApplyLeavesOutOnlyNullQuantities) {
  const Value range = object("v1 LimitRange", "spec: {limits: [{max: {cpu: null, memory: 1}, type: null}]}");
  EXPECT_EQ(server_side_body(range, "")["spec"], yaml("{limits: [{max: {memory: 1}, type: null}]}"));
  const Value custom = object("example.com/v1 Queue", "spec: {limits: {cpu: null}}");
  EXPECT_EQ(server_side_body(custom, "example.com"), custom);
}

TEST_F(RightState, AMigrationRemovesOnlyWhatNobodyElseOwns) {
  const Value original = object("v1 ConfigMap", "data: {kept: a, gone: b, shared: c}");
  const Value live =
      annotated(object("v1 ConfigMap", R"(data: {kept: a, gone: b, shared: c}, metadata: {managedFields: [
      {manager: kubectl, operation: Apply, apiVersion: v1, fieldsV1: {"f:data": {"f:kept": {}}}},
      {manager: other, operation: Apply, apiVersion: v1, fieldsV1: {"f:data": {"f:shared": {}}}},
      {manager: old, operation: Update, apiVersion: v1, fieldsV1: {
        "f:data": {".": {}, "f:kept": {}, "f:gone": {}, "f:shared": {}},
        "f:metadata": {"f:annotations": {"f:kubectl.kubernetes.io/last-applied-configuration": {}}}}}]})"),
                original);
  const Value manifest = object("v1 ConfigMap", "data: {kept: a}");
  const Value result =
      without_fields_left_behind(yaml.arena, live, live, manifest, "kubectl", {}, nullptr, 34);
  EXPECT_EQ(result["data"], yaml("{kept: a, shared: c}"));
  EXPECT_TRUE(annotation(result, kLastApplied).exists());
  EXPECT_EQ(without_fields_left_behind(yaml.arena, live, original, manifest, "kubectl", {}, nullptr, 34),
            live);
}

}  // namespace
}  // namespace kfast
