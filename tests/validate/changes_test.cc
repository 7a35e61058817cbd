#include "support/framed_cases.h"

namespace kfast {
namespace {

TEST(Changes, TellEmptyFromUnsetWhereTheServerDoes) {
  expect_framed_updates(
      "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: a, image: 'a:1', @}]}}",
      "spec.containers[0].",
      {{"args: [a]", "args: [a], tty: false, env: [], resources: {}", ""},
       {"args: [a]", "args: [a], securityContext: {}", "securityContext"},
       {"securityContext: {runAsUser: 0}", "securityContext: {}", "securityContext.runAsUser"},
       {"imagePullPolicy: IfNotPresent", "args: []", ""},
       {"imagePullPolicy: Always", "args: []", "imagePullPolicy"},
       {"resources: {limits: {cpu: 2}, requests: {cpu: 1}}", "resources: {limits: {cpu: 2}}",
        "resources.requests"}});
  expect_framed_updates(
      "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: a, image: a}], @}}",
      "spec.",
      {{"volumes: [{name: a, emptyDir: {}}], securityContext: {}", "volumes: [{name: a}]", ""},
       {"volumes: []", "volumes: [{name: a, image: {reference: a}}]", "", 34},
       {"volumes: []", "volumes: [{name: a, image: {reference: a}}]", "volumes", 35},
       {"nodeSelector: {a: ''}", "nodeSelector: {}", "nodeSelector.a"},
       {"serviceAccount: a, serviceAccountName: a", "serviceAccount: a", ""},
       {"tolerations: [{key: a/b, operator: Exists}]", "tolerations: []", "tolerations"},
       {"tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}]",
        "tolerations: []", ""}});
}

TEST(Changes, AreAllowedInAnIdleJob) {
  constexpr std::string_view kFrame =
      R"({apiVersion: batch/v1, kind: Job, metadata: {name: j}, status: {STATUS},
      spec: {suspend: true, manualSelector: true, selector: {matchLabels: {a: a}},
      template: {metadata: {labels: {a: a}}, spec: {restartPolicy: Never, @}}}})";
  constexpr std::string_view kStarted = "startTime: '2030-01-02T03:04:05Z'";
  constexpr std::string_view kSmall = "containers: [{name: a, image: a, resources: {limits: {cpu: 1}}}]";
  constexpr std::string_view kLarge = "containers: [{name: a, image: a, resources: {limits: {cpu: 2}}}]";
  const std::string moved = std::string(kSmall) + ", nodeSelector: {a: a}";
  const std::string suspended = std::string(kStarted) + ", conditions: [{type: Suspended, status: 'True'}]";
  expect_framed_updates(with_replaced(kFrame, "STATUS", suspended), "spec.template.spec.",
                        {{kSmall, kLarge, "containers[0].resources.limits.cpu", 35},
                         {kSmall, kLarge, "", 36},
                         {kSmall, moved, "nodeSelector.a", 35},
                         {kSmall, moved, "", 36},
                         {kSmall, "containers: [{name: a, image: b}]", "containers[0].image", 36}});
  expect_framed_updates(with_replaced(kFrame, "STATUS", suspended + ", active: 1"), "spec.template.spec.",
                        {{kSmall, kLarge, "containers[0].resources.limits.cpu", 36}});
}

TEST(Changes, LeaveASuspendedJobItsGeneratedLabels) {
  expect_framed_updates(
      R"({apiVersion: batch/v1, kind: Job, metadata: {name: j, uid: u}, spec: {
      suspend: true, selector: {matchLabels: {controller-uid: u}}, template: {
      metadata: {labels: {controller-uid: u, @}}, spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}})",
      "spec.template.metadata.labels.",
      {{"job-name: j", "job-name: j, a: a", ""}, {"job-name: j", "job-name: k", "job-name"}});
}

TEST(Changes, OfAVolumesNodesNeedAGateUnlessALabelIsRenamed) {
  expect_framed_updates(R"({apiVersion: v1, kind: PersistentVolume, metadata: {name: v}, spec: {
      accessModes: [ReadWriteOnce], capacity: {storage: 1}, local: {path: /a},
      nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: @, operator: Exists}]}]}}}})",
                        "spec.",
                        {{"beta.kubernetes.io/os", "kubernetes.io/os", ""},
                         {"beta.kubernetes.io/os", "kubernetes.io/arch", "nodeAffinity"},
                         {"a", "b", "", 35, {"MutablePVNodeAffinity=true"}}});
}

TEST(Changes, LeaveAClaimItsSourceAndClass) {
  expect_framed_updates(
      R"({apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: c},
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}, @}})",
      "spec.",
      {{"dataSourceRef: {kind: PersistentVolumeClaim, name: a}",
        "dataSource: {kind: PersistentVolumeClaim, name: a}", ""},
       {"dataSourceRef: {kind: PersistentVolumeClaim, name: a}",
        "dataSourceRef: {kind: PersistentVolumeClaim, name: a, namespace: a}", "dataSourceRef.namespace"},
       {"volumeName: a", "volumeName: a, dataSourceRef: {kind: PersistentVolumeClaim, name: a, namespace: a}",
        ""},
       {"storageClassName: '', volumeName: a", "volumeName: a", "storageClassName"}});
}

}  // namespace
}  // namespace kfast
