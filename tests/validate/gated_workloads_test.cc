#include "support/framed_cases.h"

namespace kfast {
namespace {

constexpr std::string_view kGatedPod =
    "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: a, image: a}], @}}";
constexpr std::string_view kGatedTemplate = R"({apiVersion: v1, kind: PodTemplate, metadata: {name: p},
    template: {spec: {containers: [{name: a, image: a}], @}}})";
constexpr std::string_view kGatedContainer = R"({apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {
    os: {name: linux}, containers: [{name: a, image: a, @}],
    volumes: [{name: plain}, {name: keys, secret: {secretName: s}}, {name: model, image: {reference: m}}]}})";

std::string with_container_part(std::string_view part) { return with_replaced(kGatedContainer, "@", part); }

TEST(GatedPods, RestartContainersByRules) {
  expect_framed(
      kGatedContainer, "spec.containers[0].",
      {{"restartPolicy: Seldom", "", 34},
       {"restartPolicy: Seldom", "restartPolicy", 35},
       {"restartPolicyRules: [{action: Restart, exitCodes: {operator: In}}]", "restartPolicy", 35}});
  expect_framed(with_container_part("restartPolicy: Never, restartPolicyRules: [{@}]"),
                "spec.containers[0].restartPolicyRules[0].",
                {{"action: Restart", "exitCodes", 35},
                 {"action: Restart, exitCodes: {operator: Is}", "exitCodes.operator", 35},
                 {"action: RestartAllContainers, exitCodes: {operator: In}", "action", 35},
                 {"action: RestartAllContainers, exitCodes: {operator: In}", "", 36}});
  expect_framed(with_replaced(kGatedPod, "@", R"(initContainers: [{name: i, image: i,
                    restartPolicyRules: [{action: Restart, exitCodes: {operator: In}}], @}])"),
                "spec.initContainers[0].",
                {{"restartPolicy: Always", "restartPolicyRules", 35},
                 {"restartPolicy: Always", "", 36},
                 {"tty: true", "", 34, {"ContainerRestartRules=true"}},
                 {"tty: true", "restartPolicy", 35}});
}

TEST(GatedPods, RestartNoPlainInitContainerToResizeIt) {
  expect_framed(
      with_replaced(kGatedPod, "@", R"(initContainers: [{name: i, image: i,
                    resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}], @}])"),
      "spec.initContainers[0].resizePolicy[0].",
      {{"tty: true", "", 35}, {"tty: true", "restartPolicy", 36}, {"restartPolicy: Always", "", 36}});
}

TEST(GatedPods, ReadEnvFilesFromEmptyDirs) {
  expect_framed(with_container_part("env: [{name: A, valueFrom: {fileKeyRef: {@}}}]"),
                "spec.containers[0].env[0].",
                {{"volumeName: plain, path: a, key: A", "", 35},
                 {"volumeName: plain, path: a, key: A", "valueFrom", 34},
                 {"volumeName: keys, path: a, key: A", "valueFrom.fileKeyRef.volumeName", 35},
                 {"volumeName: other, path: a, key: A", "valueFrom.fileKeyRef.volumeName", 35},
                 {"volumeName: plain, path: ../a, key: A", "valueFrom.fileKeyRef.path", 35},
                 {"volumeName: plain, path: a, key: A=", "valueFrom.fileKeyRef.key", 35}});
}

TEST(GatedPods, MountImages) {
  expect_framed(kGatedPod, "spec.volumes[0].",
                {{"volumes: [{name: a, image: {}}]", "", 34},
                 {"volumes: [{name: a, image: {}}]", "image.reference", 35},
                 {"volumes: [{name: a, emptyDir: {}, image: {reference: a}}]", "image", 35}});
  expect_framed(kGatedTemplate, "template.spec.volumes[0].",
                {{"volumes: [{name: a, image: {}}]", "", 36},
                 {"volumes: [{name: a, image: {}}]", "image.reference", 37}});
  expect_framed(with_container_part("volumeMounts: [{name: model, @}]"),
                "spec.containers[0].volumeMounts[0].",
                {{"readOnly: true", "", 34},
                 {"readOnly: true", "mountPath", 35},
                 {"mountPath: /a, subPath: a", "subPath", 32, {"ImageVolume=true"}},
                 {"mountPath: /a, bindMountOptions: [noexec]",
                  "bindMountOptions",
                  37,
                  {"VolumeBindMountOptions=true"}}});
}

TEST(GatedPods, StopWithTheSignalsOfTheirSystem) {
  const std::vector<std::string> on = {"ContainerStopSignals=true"};
  expect_framed(with_container_part("lifecycle: {stopSignal: @}"), "spec.containers[0].lifecycle.",
                {{"TERM", ""},
                 {"TERM", "stopSignal", 34, on},
                 {"SIGRTMIN+15", "", 34, on},
                 {"SIGRTMAX-15", "stopSignal", 34, on}});
}

TEST(GatedPods, HaveNewerFieldsInTheirSpecs) {
  const std::vector<std::string> groups = {"GenericWorkload=true"};
  const std::vector<std::string> numbers = {"TaintTolerationComparisonOperators=true"};
  expect_framed(
      kGatedPod, "spec.",
      {{"hostnameOverride: A", "", 34},
       {"hostnameOverride: A", "hostnameOverride", 35},
       {"hostnameOverride: a, setHostnameAsFQDN: true", "hostnameOverride", 35},
       {"workloadRef: {name: a, podGroup: a.b}", "workloadRef.podGroup", 35, groups},
       {"schedulingGroup: {}", "", 36},
       {"schedulingGroup: {}", "schedulingGroup.podGroupName", 36, groups},
       {"tolerations: [{key: a, operator: Gt, value: '-5'}]", "tolerations[0].operator", 36},
       {"tolerations: [{key: a, operator: Gt, value: '-5'}]", "", 36, numbers},
       {"tolerations: [{key: a, operator: Lt, value: '05'}]", "tolerations[0].value", 36, numbers},
       {"hostUsers: false, hostNetwork: true", "hostNetwork", 36},
       {"hostUsers: false, hostNetwork: true", "", 36, {"UserNamespacesHostNetworkSupport=true"}},
       {"securityContext: {seLinuxChangePolicy: MountOption}", "securityContext.seLinuxChangePolicy", 36},
       {"securityContext: {seLinuxChangePolicy: MountOption}", "", 37}});
}

TEST(GatedPods, ProjectBundlesAndCertificates) {
  expect_framed(
      with_replaced(kGatedPod, "@", "volumes: [{name: a, projected: {sources: [{@}]}}]"),
      "spec.volumes[0].projected.sources[0].",
      {{"clusterTrustBundle: {path: a}", "", 36},
       {"clusterTrustBundle: {path: a}", "clusterTrustBundle", 37},
       {"clusterTrustBundle: {path: a, name: 'a.b:c:d'}", "", 37},
       {"clusterTrustBundle: {path: a, signerName: a/b}", "clusterTrustBundle.signerName", 37},
       {"podCertificate: {signerName: a.b/c, keyType: ED25519}", "podCertificate", 37},
       {"podCertificate: {signerName: a.b/c, keyType: ED25519, keyPath: a, certificateChainPath: a}",
        "podCertificate.certificateChainPath", 37},
       {"podCertificate: {signerName: a.b/c, keyType: ED25519, keyPath: a, userAnnotations: {a: a}}",
        "podCertificate.userAnnotations.a", 37},
       {"podCertificate: {signerName: kubernetes.io/c, keyType: ED25519, keyPath: a, maxExpirationSeconds: "
        "86401}",
        "podCertificate.maxExpirationSeconds", 37}});
}

TEST(GatedPods, HaveTheFieldsOf137OnlyWithTheirGates) {
  expect_framed(
      with_container_part("livenessProbe: {@}"), "spec.containers[0].livenessProbe.",
      {{"grpc: {port: 1, mode: SSL}", "", 37},
       {"grpc: {port: 1, mode: SSL}", "grpc.mode", 37, {"GRPCContainerProbeTLS=true"}},
       {"httpGet: {port: 1, protocol: HTTP2}", "", 37, {"H2CContainerProbe=true"}},
       {"httpGet: {port: 1, protocol: HTTP2, host: a}", "httpGet.host", 37, {"H2CContainerProbe=true"}}});
  expect_framed(with_replaced(kGatedPod, "@", "volumes: [{name: a, @}]"), "spec.volumes[0].",
                {{"emptyDir: {mode: 1023}", "", 37, {"EmptyDirVolumeMode=true"}},
                 {"emptyDir: {mode: 1024}", "emptyDir.mode", 37, {"EmptyDirVolumeMode=true"}},
                 {"configMap: {name: a, defaultUser: -1}",
                  "configMap.defaultUser",
                  37,
                  {"AtomicWriteVolumeUserFields=true"}}});
}

TEST(GatedWorkloads, ScaleToZeroOnOutsideMetrics) {
  constexpr std::string_view kFrame = R"({apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler,
      metadata: {name: h}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: D, name: w}, maxReplicas: 1, @}})";
  constexpr std::string_view kIdle = R"(minReplicas: 0,
      metrics: [{type: External, external: {metric: {name: q}, target: {type: Value, value: 1}}}])";
  expect_framed(kFrame, "spec.",
                {{kIdle, "minReplicas", 36},
                 {kIdle, "", 37},
                 {"minReplicas: 0", "minReplicas", 37},
                 {"behavior: {scaleUp: {tolerance: -1}}", "", 34},
                 {"behavior: {scaleUp: {tolerance: -1}}", "behavior.scaleUp.tolerance", 35}});
}

TEST(GatedWorkloads, ReplaceStatefulPodsInMoreWays) {
  const std::vector<std::string> on = {"StatefulSetRecreateStrategy=true"};
  expect_framed(R"({apiVersion: apps/v1, kind: StatefulSet, metadata: {name: s}, spec: {updateStrategy: {@},
      selector: {matchLabels: {a: a}}, template: {metadata: {labels: {a: a}}, spec: {containers: [{name: a, image: a}]}}}})",
                "spec.updateStrategy.",
                {{"rollingUpdate: {maxUnavailable: 0%}", "rollingUpdate.maxUnavailable", 37},
                 {"type: Recreate", "type", 37},
                 {"type: Recreate", "", 37, on},
                 {"type: Recreate, rollingUpdate: {}", "rollingUpdate", 37, on}});
}

TEST(GatedUpdates, KeepWhatTheLiveObjectUses) {
  expect_framed_updates(kGatedTemplate, "template.spec.",
                        {{"tolerations: [{key: a, operator: Gt, value: '1'}]",
                          "tolerations: [{key: a}, {key: b, operator: Lt, value: '1'}]", "", 36},
                         {"tolerations: [{key: a}]", "tolerations: [{key: a, operator: Lt, value: '1'}]",
                          "tolerations[0].operator", 36},
                         {"hostnameOverride: a", "hostnameOverride: A", "hostnameOverride", 34},
                         {"nodeSelector: {hostnameOverride: a}", "hostnameOverride: A", "", 34}});
}

}  // namespace
}  // namespace kfast
