#include "defaults/defaults.h"

#include <fmt/core.h>

#include <algorithm>

#include "defaults/image.h"
#include "schema/known_kinds.h"
#include "support/trees.h"

namespace kfast {
namespace {

class Defaults : public testing::Test {
 protected:
  Value defaulted(Value object, int minor = 34) {
    const auto [entry, is_new] = known_.try_emplace(minor);
    KnownKinds& known = entry->second;
    if (is_new) known.use_builtin(minor);
    const std::string_view version = object["apiVersion"].text();
    const std::string_view kind = object["kind"].text();
    return with_defaults(tree.arena, object, *known.resources.find(version, kind),
                         *known.schemas.find(version, kind), minor);
  }
  Value pod(std::string_view spec, int minor = 34) {
    return defaulted(tree(fmt::format("{{apiVersion: v1, kind: Pod, spec: {}}}", spec)), minor)["spec"];
  }
  Value pod_template(std::string_view spec) {
    return defaulted(tree(fmt::format("{{apiVersion: v1, kind: PodTemplate, template: {{spec: {}}}}}",
                                      spec)))["template"]["spec"];
  }

  Trees tree;

 private:
  std::map<int, KnownKinds> known_;
};

TEST_F(Defaults, FillsAPod) {
  EXPECT_EQ(pod("{containers: [{name: a, image: nginx}]}"), tree(R"(
containers:
- {name: a, image: nginx, imagePullPolicy: Always, resources: {}, terminationMessagePath: /dev/termination-log,
   terminationMessagePolicy: File}
dnsPolicy: ClusterFirst
enableServiceLinks: true
restartPolicy: Always
schedulerName: default-scheduler
securityContext: {}
terminationGracePeriodSeconds: 30)"));
}

TEST_F(Defaults, GivesRequestsAndHostPortsToAPodButNotToATemplate) {
  constexpr std::string_view kSpec =
      "{hostNetwork: true, containers: [{ports: [{containerPort: 80}], resources: {limits: {cpu: 0.5}}}]}";
  const Value own = pod(kSpec)["containers"].items()[0];
  EXPECT_EQ(own["resources"], tree("{limits: {cpu: 500m}, requests: {cpu: 500m}}"));
  EXPECT_EQ(own["ports"], tree("[{containerPort: 80, hostPort: 80, protocol: TCP}]"));
  const Value planned = pod_template(kSpec)["containers"].items()[0];
  EXPECT_EQ(planned["resources"], tree("{limits: {cpu: 500m}}"));
  EXPECT_EQ(planned["ports"], tree("[{containerPort: 80, protocol: TCP}]"));
}

TEST_F(Defaults, KeepsAZeroOnlyBehindAPointer) {
  const Value spec =
      pod(R"({hostNetwork: false, hostUsers: false, nodeName: "", runtimeClassName: "", priority: 0,
                             volumes: [], nodeSelector: {}, affinity: {}, dnsConfig: null, unknown: 1})");
  for (const std::string_view gone :
       {"hostNetwork", "nodeName", "volumes", "nodeSelector", "dnsConfig", "unknown"})
    EXPECT_FALSE(spec[gone].exists()) << gone;
  for (const std::string_view kept : {"hostUsers", "runtimeClassName", "priority", "affinity"})
    EXPECT_TRUE(spec[kept].is_set()) << kept;
}

TEST_F(Defaults, FollowsTheRelease) {
  const Value map = tree("{apiVersion: v1, kind: ConfigMap}");
  EXPECT_EQ(defaulted(map, 33)["metadata"], tree("{creationTimestamp: null}"));
  EXPECT_EQ(defaulted(map, 34)["metadata"], tree("{}"));
  constexpr std::string_view kSpec = "{volumes: [{name: a, image: {reference: data}}]}";
  EXPECT_FALSE(pod(kSpec, 34)["volumes"].items()[0]["image"]["pullPolicy"].exists());
  EXPECT_EQ(pod(kSpec, 35)["volumes"].items()[0]["image"]["pullPolicy"].text(), "Always");
  const Value set = tree("{apiVersion: apps/v1, kind: StatefulSet}");
  EXPECT_EQ(defaulted(set, 36)["spec"]["updateStrategy"]["rollingUpdate"], tree("{partition: 0}"));
  EXPECT_EQ(defaulted(set, 37)["spec"]["updateStrategy"]["rollingUpdate"],
            tree("{partition: 0, maxUnavailable: 1}"));
}

TEST_F(Defaults, SpellsQuantitiesAsTheServerDoes) {
  for (const auto& [written, spelled] :
       std::initializer_list<std::pair<std::string_view, std::string_view>>{{"1000m", "1"},
                                                                            {"0.5", "500m"},
                                                                            {"1000", "1k"},
                                                                            {"1024Mi", "1Gi"},
                                                                            {"1.5Gi", "1536Mi"},
                                                                            {"0.5Ki", "512"},
                                                                            {"'12e4'", "120e3"},
                                                                            {"100u", "1m"},
                                                                            {"'1.250'", "1.250"},
                                                                            {"0Gi", "0"},
                                                                            {"null", "0"},
                                                                            {"much", "much"}}) {
    EXPECT_EQ(pod(fmt::format("{{overhead: {{cpu: {}}}}}", written))["overhead"]["cpu"].text(), spelled)
        << written;
  }
}

TEST_F(Defaults, MovesASecretsStringDataIntoItsData) {
  EXPECT_EQ(defaulted(tree("{apiVersion: v1, kind: Secret, data: {a: eA==, b: eA==}, stringData: {b: z}}")),
            tree("{apiVersion: v1, kind: Secret, metadata: {}, type: Opaque, data: {a: eA==, b: eg==}}"));
}

TEST_F(Defaults, SharesWhatItLeavesAloneAndKeepsOffsets) {
  const Value before = tree(R"(
apiVersion: v1
kind: Pod
metadata: {name: a, labels: {a: b}}
spec:
  containers:
  - {name: a, args: [a], resources: {limits: {cpu: 1000m}}})");
  const Value after = defaulted(before);
  EXPECT_TRUE(after["metadata"].is_shared_with(before["metadata"]));
  const Value written = before["spec"]["containers"].items()[0];
  const Value container = after["spec"]["containers"].items()[0];
  EXPECT_TRUE(container["args"].is_shared_with(written["args"]));
  EXPECT_EQ(container.offset(), written.offset());
  const Member* limit = written["resources"]["limits"].find("cpu");
  EXPECT_EQ(container["resources"]["limits"].find("cpu")->key.offset(), limit->key.offset());
  EXPECT_EQ(container["resources"]["limits"]["cpu"].offset(), limit->value.offset());
  EXPECT_EQ(container["imagePullPolicy"].offset(), kNoOffset);
  EXPECT_TRUE(defaulted(after).is_shared_with(after));
}

TEST_F(Defaults, LeavesValuesOfTheWrongType) {
  EXPECT_EQ(pod("[1]"), tree("[1]"));
  EXPECT_EQ(pod("{containers: [1, {resources: x}]}")["containers"].items()[1]["resources"].text(), "x");
}

TEST_F(Defaults, CopesWithLongMapsAndLists) {
  std::string entries;
  std::string items;
  for (int i = 0; i < 100; ++i) {
    entries += fmt::format("r{}: {}000m, ", i, i + 1);
    items += "null, ";
  }
  const Value container =
      pod(fmt::format("{{containers: [{{args: [{}], resources: {{limits: {{{}}}, requests: {{r7: 1}}}}}}]}}",
                      items, entries))["containers"]
          .items()[0];
  EXPECT_EQ(std::ranges::count(container["args"].items(), Value::of_string("")), 100);
  EXPECT_EQ(container["resources"]["requests"].size(), 100U);
  EXPECT_EQ(container["resources"]["requests"]["r7"].text(), "1");
  EXPECT_EQ(container["resources"]["requests"]["r99"].text(), "100");
}

TEST(LatestImage, NeedsAValidReference) {
  const std::string digest = "@sha256:" + std::string(64, 'a');
  for (const std::string& image :
       {std::string("nginx"), std::string("Host:5000/a/b__c"), "a:latest" + digest})
    EXPECT_TRUE(defaults::is_latest_image(image)) << image;
  for (const std::string& image :
       {std::string(), std::string("Nginx"), std::string("a:1"), std::string("a//b"), "a" + digest})
    EXPECT_FALSE(defaults::is_latest_image(image)) << image;
}

}  // namespace
}  // namespace kfast
