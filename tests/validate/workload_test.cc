#include "support/framed_cases.h"

namespace kfast {
namespace {

std::string controller_frame(std::string_view kind) {
  return with_replaced(R"({apiVersion: apps/v1, kind: KIND, metadata: {name: w}, spec: {
      selector: {matchLabels: {app: a}},
      template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}, @}})",
                       "KIND", kind);
}

constexpr std::string_view kJobFrame = R"({apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {
    template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}, @}})";

constexpr std::string_view kCronJobFrame =
    R"({apiVersion: batch/v1, kind: CronJob, metadata: {name: c}, spec: {
    jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, @}})";

TEST(Controllers, SelectTheirOwnLastingPods) {
  expect_framed(R"({apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: w}, spec: {
      template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}, @}})",
                "spec.",
                {
                    {"selector: {matchExpressions: [{key: b, operator: DoesNotExist}]}", ""},
                    {"replicas: 1", "selector"},
                    {"selector: {}", "selector"},
                    {"selector: {matchLabels: {app: b}}", "template.metadata.labels"},
                });
  expect_framed(R"({apiVersion: v1, kind: ReplicationController, metadata: {name: w}, spec: {
      template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: 'a '}], @}}}})",
                "spec.template.spec.",
                {
                    {"restartPolicy: ''", ""},
                    {"restartPolicy: Never", "restartPolicy"},
                    {"activeDeadlineSeconds: 1", "activeDeadlineSeconds"},
                });
}

TEST(Controllers, NeedAStrategyThatMakesProgress) {
  expect_framed(controller_frame("Deployment"), "spec.",
                {
                    {"strategy: {rollingUpdate: {maxSurge: 200%, maxUnavailable: 0}}", ""},
                    {"strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0%}}",
                     "strategy.rollingUpdate.maxUnavailable"},
                    {"strategy: {rollingUpdate: {maxSurge: '1'}}", "strategy.rollingUpdate.maxSurge"},
                    {"strategy: {type: Recreate, rollingUpdate: {}}", "strategy.rollingUpdate"},
                    {"minReadySeconds: 600", "progressDeadlineSeconds"},
                    {"replicas: -1", "replicas"},
                });
  expect_framed(controller_frame("DaemonSet"), "spec.updateStrategy.",
                {
                    {"updateStrategy: {rollingUpdate: {maxSurge: 1}}", "rollingUpdate.maxSurge"},
                    {"updateStrategy: {rollingUpdate: {maxUnavailable: 0}}", "rollingUpdate.maxUnavailable"},
                    {"updateStrategy: {type: OnDelete, rollingUpdate: {maxSurge: 1}}", ""},
                });
}

TEST(StatefulSets, AreJudgedMoreByNewerServers) {
  expect_framed(
      controller_frame("StatefulSet"), "spec.",
      {
          {"updateStrategy: {type: OnDelete, rollingUpdate: {}}", "updateStrategy.rollingUpdate"},
          {"updateStrategy: {rollingUpdate: {maxUnavailable: 0}}", ""},
          {"serviceName: a.b", "serviceName", 33},
          {"serviceName: a.b", "", 32},
          {"volumeClaimTemplates: [{spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "
           "1}}}}]",
           "volumeClaimTemplates[0].metadata"},
          {"volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce]}}]",
           "volumeClaimTemplates[0].resources"},
          {"volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce]}}]", "", 33},
      });
  expect_framed(R"({apiVersion: apps/v1, kind: StatefulSet, metadata: {name: w}, spec: {
      selector: {matchLabels: {app: a}},
      volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}],
      template: {metadata: {labels: {app: a}}, spec: {subdomain: A, containers: [{name: a, image: a, @}]}}}})",
                "spec.template.spec.containers[0].",
                {
                    {"volumeMounts: [{name: data, mountPath: /a}]", ""},
                    {"volumeMounts: [{name: other, mountPath: /a}]", "volumeMounts[0].name"},
                    {"volumeMounts: [{name: other, mountPath: /a}]", "", 33},
                });
}

TEST(Jobs, NeedSoundCountsAndPolicies) {
  expect_framed(
      kJobFrame, "spec.",
      {
          {"completionMode: Indexed", ""},
          {"completionMode: Indexed, parallelism: 2", "completions"},
          {"backoffLimitPerIndex: 1", "backoffLimitPerIndex"},
          {"completionMode: Indexed, completions: 2, backoffLimitPerIndex: 1, maxFailedIndexes: 3",
           "maxFailedIndexes"},
          {"selector: {matchLabels: {app: a}}", "selector"},
          {"selector: {matchLabels: {job-name: j}}", ""},
          {"manualSelector: true", "selector"},
          {"managedBy: queue", "managedBy", 32},
          {"managedBy: queue", "", 31},
          {"podFailurePolicy: {rules: [{action: Count, onExitCodes: {operator: In, values: [2, 1]}}]}",
           "podFailurePolicy.rules[0].onExitCodes.values[1]"},
          {"podFailurePolicy: {rules: [{action: Count}]}", "podFailurePolicy.rules[0]"},
          {"podFailurePolicy: {rules: [{action: Count, onPodConditions: [{type: A}]}]}", ""},
          {"completionMode: Indexed, completions: 5, successPolicy: {rules: [{succeededIndexes: '0,2-4'}]}",
           ""},
          {"completionMode: Indexed, completions: 5, successPolicy: {rules: [{succeededIndexes: '2,1'}]}",
           "successPolicy.rules[0].succeededIndexes"},
          {"successPolicy: {rules: []}", "", 30},
      });
}

TEST(Jobs, NeedNamesThatFitLabelsAndHosts) {
  const std::string longest(63, 'a');
  const std::string too_long(64, 'a');
  expect_framed(with_replaced(with_replaced(kJobFrame, "@", ""), "name: j", "name: @"), "metadata.",
                {{longest, ""}, {too_long, "name"}, {"a.b", ""}});
  expect_framed(with_replaced(with_replaced(kJobFrame, "@", "completionMode: Indexed, completions: 11"),
                              "name: j", "name: @"),
                "metadata.", {{longest.substr(3), ""}, {longest.substr(2), "name"}, {"a.b", "name"}});
  expect_framed(with_replaced(with_replaced(kCronJobFrame, "@", "schedule: 0 0 * * *"), "name: c", "name: @"),
                "metadata.", {{longest.substr(11), ""}, {longest.substr(10), "name"}});
}

TEST(CronJobs, NeedAScheduleThatTheServerReads) {
  expect_framed(with_replaced(kCronJobFrame, "@", "schedule: '@'"), "spec.",
                {
                    {"*/15 1-5/2 ? jan-JUN Mon,fri", ""},
                    {" 5/10  0 31 2 0, ", ""},
                    {"+1 01 *-3 * *", ""},
                    {"@midnight", ""},
                    {"@every 1h30m", ""},
                    {"@every 1d", "schedule"},
                    {"@reboot", "schedule"},
                    {"* * * *", "schedule"},
                    {"* * * * * *", "schedule"},
                    {"60 * * * *", "schedule"},
                    {"* * 0 * *", "schedule"},
                    {"* * * * 7", "schedule"},
                    {"* * L * *", "schedule"},
                    {"5-1 * * * *", "schedule"},
                    {"1-2-3 * * * *", "schedule"},
                    {"*/0 * * * *", "schedule"},
                    {"*/ * * * *", "schedule"},
                    {"* * * mon *", "schedule"},
                    {"TZ=UTC * * * * *", "schedule"},
                    {"", "schedule"},
                });
}

TEST(CronJobs, NeedAKnownTimeZone) {
  const std::string frame = with_replaced(kCronJobFrame, "@", "schedule: 0 0 * * *, timeZone: '@'");
  expect_framed(frame, "spec.",
                {
                    {"UTC", ""},
                    {"Etc/GMT+5", ""},
                    {"America/Argentina/Salta", ""},
                    {"US/Pacific", ""},
                    {"Local", "timeZone"},
                    {"utc", "timeZone"},
                    {"", "timeZone"},
                    {"Europe", "timeZone"},
                    {"Europe/Munich", "timeZone"},
                    {"UTC+1", "timeZone"},
                });
  EXPECT_EQ(judge_yaml(with_replaced(frame, "@", "America/NewYork")).at(0).hint,
            "did you mean America/New_York?");
}

TEST(Autoscalers, NeedSoundBoundsAndMetrics) {
  expect_framed(
      R"({apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: h}, spec: {
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: w}, maxReplicas: 3, @}})",
      "spec.",
      {
          {"minReplicas: 0", "minReplicas"},
          {"minReplicas: 4", "maxReplicas"},
          {"metrics: [{type: Resource, resource: {name: cpu, target: {type: Value, averageUtilization: "
           "200}}}]",
           ""},
          {"metrics: [{type: Resource, resource: {name: cpu, target: {type: Value, value: 1}}}]",
           "metrics[0].resource.target"},
          {"metrics: [{type: Pods}]", "metrics[0].pods"},
          {"metrics: [{type: External, external: {metric: {name: a}, target: {type: Value, value: 0}}}]",
           "metrics[0].external.target.value"},
          {"behavior: {scaleUp: {selectPolicy: Disabled}}", ""},
          {"behavior: {scaleUp: {policies: []}}", "behavior.scaleUp.policies"},
      });
  expect_framed(R"({apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: h}, spec: {
      maxReplicas: 3, scaleTargetRef: {name: w, @}}})",
                "spec.scaleTargetRef.",
                {{"kind: Deployment", "apiVersion"},
                 {"kind: Deployment", "", 33},
                 {"kind: ReplicationController", ""}});
}

TEST(DisruptionBudgets, TakeOneBound) {
  expect_framed("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: Any_Name}, spec: {@}}",
                "spec.",
                {
                    {"", ""},
                    {"minAvailable: 101%", "minAvailable"},
                    {"minAvailable: 1, maxUnavailable: 1", "maxUnavailable"},
                });
}

TEST(ControllerRevisions, HoldFixedData) {
  constexpr std::string_view kFrame =
      "{apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: r}, @}";
  expect_framed(kFrame, "metadata.",
                {{"data: {}", ""}, {"data: 0", "data", 31}, {"data: 0", "", 30}, {"revision: 1", "data"}});
  expect_framed_updates(kFrame, "metadata.", {{"data: {a: 1}", "data: {a: 2}", "data"}});
}

TEST(Controllers, KeepTheirSelectors) {
  expect_framed_updates(R"({apiVersion: apps/v1, kind: Deployment, metadata: {name: w}, spec: {selector: {@},
      template: {metadata: {labels: {a: a, b: b}}, spec: {containers: [{name: a, image: a}]}}}})",
                        "spec.",
                        {
                            {"matchLabels: {a: a}", "matchLabels: {a: a}, matchExpressions: []", ""},
                            {"matchLabels: {a: a}", "matchLabels: {a: a, b: b}", "selector"},
                        });
}

TEST(StatefulSets, KeepTheirClaims) {
  expect_framed_updates(
      controller_frame("StatefulSet"), "spec.",
      {
          {"podManagementPolicy: OrderedReady", "replicas: 3", ""},
          {"serviceName: a", "serviceName: b", "serviceName"},
          {"revisionHistoryLimit: 1", "revisionHistoryLimit: 2", "", 33},
          {"revisionHistoryLimit: 1", "revisionHistoryLimit: 2", "revisionHistoryLimit", 32},
      });
  expect_framed_updates(
      with_replaced(controller_frame("StatefulSet"), "@",
                    "volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], @}}]"),
      "spec.volumeClaimTemplates[0].spec.",
      {
          {"volumeMode: Filesystem, resources: {requests: {storage: 1Gi}}",
           "resources: {requests: {storage: 1024Mi}}", ""},
          {"volumeMode: Block, resources: {requests: {storage: 1}}", "resources: {requests: {storage: 1}}",
           "volumeMode"},
          {"resources: {requests: {storage: 1Gi}}", "resources: {requests: {storage: 2Gi}}",
           "resources.requests.storage"},
      });
}

TEST(Jobs, KeepTheirTemplatesOnceTheyMayRun) {
  constexpr std::string_view kFrame = R"({apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {
      manualSelector: true, selector: {matchLabels: {a: a}},
      template: {metadata: {labels: {a: a}}, spec: {restartPolicy: Never, @}}}})";
  constexpr std::string_view kPlain = "containers: [{name: a, image: a}]";
  constexpr std::string_view kSteered = "containers: [{name: a, image: a}], nodeSelector: {a: a}";
  expect_framed_updates(
      kFrame, "spec.template.spec.",
      {
          {"dnsPolicy: ClusterFirst, containers: [{name: a, image: a, imagePullPolicy: Always}]", kPlain, ""},
          {kPlain, "containers: [{name: a, image: b}]", "containers[0].image"},
          {kPlain, "containers: [{name: a, image: a, restartPolicy: Never}]", ""},
          {kPlain, kSteered, "nodeSelector.a"},
      });
  expect_framed_updates(with_replaced(kFrame, "manualSelector", "suspend: true, manualSelector"), "spec.",
                        {{kPlain, kSteered, ""}});
  expect_framed_updates(
      with_replaced(with_replaced(kFrame, "@", kPlain), "manualSelector", "@, manualSelector"), "spec.",
      {
          {"completions: 1, parallelism: 1", "backoffLimit: 1", ""},
          {"completions: 1", "completions: 2", "completions"},
          {"completionMode: Indexed, completions: 1",
           "completionMode: Indexed, completions: 2, parallelism: 2", ""},
      });
}

TEST(Pods, ChangeLittleOnceTheyExist) {
  expect_framed_updates(
      "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: a, @}]}}",
      "spec.containers[0].",
      {
          {"image: a", "image: b", ""},
          {"image: a", "image: a, args: [a]", "args"},
          {"image: a, resources: {limits: {cpu: 500m}, requests: {cpu: 500m}}",
           "image: a, resources: {limits: {cpu: 0.5}}", ""},
          {"image: a, resources: {limits: {cpu: 1}}", "image: a, resources: {limits: {cpu: 2}}",
           "resources.limits.cpu"},
      });
  expect_framed_updates(
      "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: a, image: a}], @}}",
      "spec.",
      {
          {"activeDeadlineSeconds: 9", "activeDeadlineSeconds: 8", ""},
          {"activeDeadlineSeconds: 9", "activeDeadlineSeconds: 10", "activeDeadlineSeconds"},
          {"tolerations: [{key: a}]", "tolerations: [{key: b}, {key: a}]", ""},
          {"tolerations: [{key: a}]", "tolerations: [{key: b}]", "tolerations"},
          {"schedulingGates: [{name: a}]", "nodeSelector: {a: a}", ""},
          {"schedulingGates: []", "schedulingGates: [{name: a}]", "schedulingGates[0]"},
          {"hostname: a", "hostname: a, hostnameOverride: b", ""},
      });
}

TEST(Updates, MayKeepWhatTheLiveObjectGetsAwayWith) {
  expect_framed_updates(
      R"({apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: h}, spec: {
      scaleTargetRef: {kind: Deployment, name: w}, @}})",
      "spec.",
      {{"maxReplicas: 1", "maxReplicas: 2", ""}, {"maxReplicas: 1", "maxReplicas: 0", "maxReplicas"}});
}

}  // namespace
}  // namespace kfast
