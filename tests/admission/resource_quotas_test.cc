#include "admission/resource_quotas.h"

#include <array>
#include <optional>

#include "admission/pod_resources.h"
#include "admission/writes.h"

namespace kfast::admission {
namespace {

class ResourceQuotasTest : public Writes {
 protected:
  void quota(std::string_view fields, Stage stage = 0) {
    given({"", "ResourceQuota"}, "team", fields, stage);
    quotas_.emplace(settings_);
    ledger_ = {};
  }
  Usage usage(const Resource& resource, std::string_view spec, std::string_view old = {}) {
    return quotas_->usage_of(write(resource, old), with_spec(spec));
  }
  static std::string text(const Usage& usage) {
    std::string shares;
    for (const Usage::Share& share : usage.shares())
      shares +=
          fmt::format("{}{}={}", shares.empty() ? "" : " ", share.limit->resource, amount_text(share.amount));
    return shares;
  }
  // How many more Pods the ledger takes, up to 100.
  int room() {
    int pods = 0;
    while (pods < 100 && !ledger_.charge(usage(kPod, ""))) ++pods;
    return pods;
  }

  std::optional<ResourceQuotas> quotas_;
  QuotaLedger ledger_;
};

TEST_F(ResourceQuotasTest, RequiresOnlyCpuAndMemory) {
  quota("spec: {hard: {cpu: 1, limits.memory: 1Gi, requests.ephemeral-storage: 1Gi}}");
  const auto judge = [&](std::string_view spec) {
    return reported_by<ResourceQuotas>(write(kPod), with_spec(spec));
  };
  EXPECT_EQ(judge("initContainers: [{resources: {requests: {cpu: 0}}}]"),
            "spec.initContainers[0].resources.limits");
  EXPECT_EQ(problems_[0].message,
            "needs a limit for memory, since ResourceQuota \"team\" counts limits.memory");
  EXPECT_EQ(judge("resources: {requests: {cpu: 1}}, containers: [{}]"), "");
}

TEST_F(ResourceQuotasTest, APodUsesItsPeakAndItsOverhead) {
  quota(
      "spec: {hard: {cpu: 9, limits.cpu: 9, memory: 9, requests.a.io/gpu: 9, limits.a.io/gpu: 9, pods: 9}}");
  EXPECT_EQ(
      text(usage(
          kPod,
          "overhead: {cpu: 250m}, resources: {requests: {memory: 1Mi}}, initContainers: ["
          "{restartPolicy: Always, resources: {requests: {cpu: 1}}}, {resources: {requests: {cpu: 3}}}],"
          "containers: [{resources: {requests: {cpu: 2, a.io/gpu: 1}, limits: {a.io/gpu: 1}}}]")),
      "cpu=4250m memory=1Mi requests.a.io/gpu=1 pods=1");
}

TEST_F(ResourceQuotasTest, CountsObjectsPortsAndStorage) {
  quota(
      "spec: {hard: {count/deployments.apps: 9, count/deployments: 9, services: 9, services.nodeports: 9, "
      "services.loadbalancers: 9, requests.storage: 9, ssd.storageclass.storage.k8s.io/requests.storage: "
      "9}}");
  EXPECT_EQ(text(usage(kDeployment, "")), "count/deployments.apps=1");
  EXPECT_TRUE(usage(kDeployment, "", "{}").empty());
  EXPECT_EQ(
      text(usage(kService,
                 "type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: [{}, {nodePort: 1}]")),
      "services=1 services.nodeports=1 services.loadbalancers=1");
  EXPECT_EQ(text(usage(kService, "ports: [{}]", "spec: {type: NodePort, ports: [{}]}")),
            "services.nodeports=-1");
  EXPECT_EQ(text(usage(kClaim, "resources: {requests: {storage: 1500m}}")), "requests.storage=2");
  EXPECT_EQ(text(usage(kClaim, "storageClassName: ssd, resources: {requests: {storage: 5}}",
                       "spec: {storageClassName: ssd, resources: {requests: {storage: 3}}}")),
            "requests.storage=2 ssd.storageclass.storage.k8s.io/requests.storage=2");
}

TEST_F(ResourceQuotasTest, ScopesChooseThePods) {
  const std::array<std::string_view, 3> cases[] = {
      {"Terminating, operator: Exists", "activeDeadlineSeconds: 5", ""},
      {"BestEffort, operator: Exists", "containers: [{resources: {limits: {cpu: 0}}}]",
       "initContainers: [{resources: {requests: {memory: 1}}}]"},
      {"PriorityClass, operator: In, values: [a]", "priorityClassName: a", "priorityClassName: b"},
      {"PriorityClass, operator: NotIn, values: [a]", "", "priorityClassName: a"},
      {"CrossNamespacePodAffinity, operator: Exists",
       "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{namespaceSelector: {}}]}}",
       "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{namespaces: []}]}}"}};
  for (const auto& [scope, inside, outside] : cases) {
    quota(
        fmt::format("spec: {{hard: {{pods: 1, count/services: 1}}, scopeSelector: {{matchExpressions: "
                    "[{{scopeName: {}}}]}}}}",
                    scope));
    EXPECT_EQ(text(usage(kPod, inside)), "pods=1") << scope;
    EXPECT_TRUE(usage(kPod, outside).empty()) << scope;
    EXPECT_TRUE(usage(kService, "").empty()) << scope;
  }
}

TEST_F(ResourceQuotasTest, WhatDoesNotFitUsesNothing) {
  quota("spec: {hard: {pods: 5, memory: 2Gi}}, status: {used: {pods: 1, memory: 1Gi}}");
  Usage replicas = usage(kPod, "containers: [{resources: {requests: {memory: 512Mi}}}]");
  replicas *= 3;
  const std::optional<Problem> problem = ledger_.charge(replicas);
  ASSERT_TRUE(problem);
  EXPECT_EQ(problem->rule, Rule::resource_quota);
  EXPECT_EQ(problem->message,
            "exceeds ResourceQuota \"team\" by 512Mi of memory: it needs 1536Mi, and 1Gi of 2Gi are in use");
  replicas -= usage(kPod, "containers: [{resources: {requests: {memory: 512Mi}}}]");
  EXPECT_FALSE(ledger_.charge(replicas));
  EXPECT_EQ(room(), 2);
}

TEST_F(ResourceQuotasTest, AFullQuotaRefusesOnlyWhatAddsToIt) {
  quota("spec: {hard: {services.nodeports: 1}}, status: {used: {services.nodeports: 3}}");
  const std::string_view old = "spec: {type: NodePort, ports: [{}, {}, {}]}";
  EXPECT_TRUE(ledger_.charge(usage(kService, "type: NodePort, ports: [{}]")));
  EXPECT_FALSE(ledger_.charge(usage(kService, "type: NodePort, ports: [{}, {}]", old)));
  EXPECT_FALSE(ledger_.charge(usage(kService, "type: ClusterIP", old)));
  EXPECT_FALSE(ledger_.charge(usage(kService, "type: NodePort, ports: [{}]")));
}

TEST_F(ResourceQuotasTest, ALaggingStatusGivesTheLooserLimit) {
  quota("spec: {hard: {pods: 1, count/pods: 0}}, status: {hard: {pods: 3}}");
  EXPECT_EQ(room(), 3);
}

TEST_F(ResourceQuotasTest, AServersQuotaLimitsNothingUntilItHasAStatus) {
  settings_.add({"", "ResourceQuota"}, "shop",
                trees_("{metadata: {name: new, uid: a}, spec: {hard: {pods: 0}}}"));
  quota("spec: {hard: {pods: 3}}");
  EXPECT_EQ(room(), 3);
}

TEST_F(ResourceQuotasTest, AChangedQuotaKeepsWhatIsInUseAndFindsEarlierWrites) {
  quota("spec: {hard: {pods: 3}}, status: {used: {pods: 2}}");
  quota("spec: {hard: {pods: 10}}, status: {used: {pods: 9}}", 2);
  stage_ = 1;
  EXPECT_EQ(room(), 1);
  stage_ = 3;
  EXPECT_EQ(room(), 7);
}

TEST_F(ResourceQuotasTest, AnotherSelectorCountsAnew) {
  quota(
      "spec: {hard: {pods: 3}, scopeSelector: {matchExpressions: [{scopeName: Terminating, operator: "
      "Exists}]}},"
      "status: {used: {pods: 2}}");
  quota("spec: {hard: {pods: 3}}", 1);
  EXPECT_EQ(room(), 3);
}

}  // namespace
}  // namespace kfast::admission
