#include "merge/plan.h"

#include "manifest/metadata.h"
#include "merge/ownership.h"
#include "schema/known_kinds.h"
#include "support/trees.h"

namespace kfast {
namespace {

class Planning : public testing::Test {
 protected:
  Planning() { known.use_builtin(kDefaultMinor); }

  // The patch without its annotation. Each of the three is the `spec` of an object; no kind means a custom
  // one.
  Value patch_for(std::string_view kind, std::string_view original, std::string_view modified,
                  std::string_view live) {
    const auto object = [&](std::string_view spec) {
      return yaml(fmt::format("{{metadata: {{name: a, resourceVersion: '7'}}, spec: {}}}", spec));
    };
    const Value annotated = with_annotation(
        yaml.arena, object(live), kLastApplied,
        annotation(plan_object(yaml.arena, object(original), {}, {}, nullptr, {})->body, kLastApplied));
    const std::string_view api_version = kind == "Deployment" ? "apps/v1" : "v1";
    plan = plan_object(yaml.arena, object(modified), annotated, {}, known.schemas.find(api_version, kind), {})
               .value();
    return plan.body["spec"];
  }

  Trees yaml;
  KnownKinds known;
  Plan plan;
};

TEST_F(Planning, CreatesWithTheAnnotationAndWithoutNulls) {
  const Value body = plan_object(yaml.arena, yaml("{metadata: {name: a, resourceVersion: '1'}, x: null}"), {},
                                 {}, nullptr, {})
                         ->body;
  EXPECT_EQ(annotation(body, kLastApplied).text(),
            "{\"metadata\":{\"annotations\":{},\"name\":\"a\",\"resourceVersion\":\"1\"},\"x\":null}\n");
  EXPECT_FALSE(body["x"].exists() || body["metadata"]["resourceVersion"].exists());
}

TEST_F(Planning, MergesListsByKeyAndKeepsWhatOthersAdded) {
  EXPECT_EQ(patch_for("Pod", "{containers: [{name: a, image: x}, {name: old}]}",
                      "{containers: [{name: a, image: z}]}",
                      "{containers: [{name: theirs}, {name: a, image: x, tty: true}, {name: old}]}"),
            yaml("{$setElementOrder/containers: [{name: a}], containers: [{name: a, image: z}, {name: old, "
                 "$patch: delete}]}"));
  EXPECT_EQ(plan.result["spec"], yaml("{containers: [{name: theirs}, {name: a, image: z, tty: true}]}"));
}

TEST_F(Planning, RetainsOnlyTheManifestsKeysWhereTheSchemaSaysSo) {
  EXPECT_EQ(patch_for("Deployment", "{}", "{strategy: {type: Recreate}}",
                      "{strategy: {type: RollingUpdate, rollingUpdate: {}}}"),
            yaml("{strategy: {type: Recreate, $retainKeys: [type]}}"));
}

TEST_F(Planning, RebuildsAListWhoseKeysCollide) {
  EXPECT_EQ(patch_for("Service", "{ports: [{port: 53}]}", "{ports: [{port: 53}, {port: 53, protocol: UDP}]}",
                      "{ports: [{port: 53, protocol: TCP, nodePort: 30053}]}"),
            yaml("{ports: [{port: 53, protocol: TCP, nodePort: 30053}, {port: 53, protocol: UDP}]}"));
  EXPECT_EQ(plan.patch_type, kMergePatchType);
  EXPECT_EQ(plan.body["metadata"]["resourceVersion"].text(), "7");
}

TEST_F(Planning, SendsNothingOnlyWhenSure) {
  const auto unedited = [&](std::string_view manifest, std::string_view live) {
    patch_for("Pod", manifest, manifest, live);
    return plan.action == Plan::Action::nothing ? "not sent" : plan.changes ? "changes" : "sent to be sure";
  };
  EXPECT_STREQ(
      unedited("{overhead: {cpu: 0.5}, volumes: [], nodeSelector: {}, x: null}", "{overhead: {cpu: 500m}}"),
      "not sent");
  EXPECT_STREQ(unedited("{overhead: {memory: 1024}}", "{overhead: {memory: 1Ki}}"), "sent to be sure");
  EXPECT_STREQ(unedited("{hostNetwork: false}", "{}"), "sent to be sure");
  EXPECT_STREQ(unedited("{automountServiceAccountToken: false}", "{}"), "changes");
  EXPECT_STREQ(unedited("{affinity: {}}", "{}"), "changes");
  EXPECT_STREQ(unedited("{schedulerName: ''}", "{schedulerName: default-scheduler}"), "sent to be sure");
  EXPECT_STREQ(unedited("{hostnameOverride: ''}", "{}"), "changes");
  EXPECT_STREQ(unedited("{fieldOfALaterRelease: false}", "{}"), "changes");
}

TEST_F(Planning, CustomResourcesTakeMergePatches) {
  EXPECT_EQ(patch_for("", "{gone: 1, list: [1], kept: null}", "{list: [1], kept: null, map: {}}",
                      "{gone: 1, list: [1, 2], kept: 5}"),
            yaml("{gone: null, list: [1], map: {}}"));
}

TEST(Ownership, AppliedPartFollowsTheManagedFields) {
  Trees yaml;
  const Value live =
      yaml(R"({a: 1, b: 2, list: [{name: x, ours: 1, theirs: 2}, {name: z}], metadata: {managedFields: [
      {manager: kubectl, operation: Apply, fieldsV1: {"f:a": {}, "f:list": {'k:{"name":"x"}': {".": {}, "f:name": {}, "f:ours": {}}}}}]}})");
  EXPECT_EQ(applied_part(yaml.arena, live, "kubectl"), yaml("{a: 1, list: [{name: x, ours: 1}]}"));
  EXPECT_FALSE(applied_part(yaml.arena, live, "other").exists());
}

}  // namespace
}  // namespace kfast
