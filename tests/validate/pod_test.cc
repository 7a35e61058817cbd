#include "support/framed_cases.h"

namespace kfast {
namespace {

void expect_in_container(std::initializer_list<FramedCase> cases) {
  expect_framed(R"({apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {
      volumes: [{name: data}, {name: disk, persistentVolumeClaim: {claimName: c}}],
      containers: [{name: a, image: a, @}]}})",
                "spec.containers[0].", cases);
}

void expect_in_pod(std::initializer_list<FramedCase> cases) {
  expect_framed("{apiVersion: v1, kind: Pod, metadata: {name: p, labels: {app: a}}, spec: {@}}", "spec.",
                cases);
}

void expect_beside_containers(std::initializer_list<FramedCase> cases) {
  expect_framed(R"({apiVersion: v1, kind: Pod, metadata: {name: p, labels: {app: a}},
      spec: {containers: [{name: a, image: a}], @}})",
                "spec.", cases);
}

TEST(Containers, NeedDistinctNamesAndImages) {
  expect_in_pod({
      {"containers: []", "containers"},
      {"containers: [{name: a}]", "containers[0].image"},
      {"containers: [{name: a, image: 'a '}]", "containers[0].image"},
      {"containers: [{name: a_b, image: NOT//AN:IMAGE}]", "containers[0].name"},
      {"containers: [{name: a, image: a}, {name: a, image: a}]", "containers[1].name"},
      {"containers: [{name: a, image: a}], initContainers: [{name: a, image: a}]", "initContainers[0].name"},
  });
}

TEST(Containers, HaveProbesBeforeTheOthersOnlyAsSidecars) {
  expect_beside_containers({
      {"initContainers: [{name: i, image: i, startupProbe: {grpc: {port: 1}}}]",
       "initContainers[0].startupProbe"},
      {"initContainers: [{name: i, image: i, restartPolicy: Always, startupProbe: {grpc: {port: 1}}}]", ""},
      {"initContainers: [{name: i, image: i, lifecycle: {}}]", "initContainers[0].lifecycle"},
      {"initContainers: [{name: i, image: i, lifecycle: {stopSignal: SIGHUP}}]", ""},
      {"initContainers: [{name: i, image: i, restartPolicy: Never}]", "initContainers[0].restartPolicy", 33},
      {"initContainers: [{name: i, image: i, restartPolicy: Never}]", ""},
      {"initContainers: [{name: i, image: i, resizePolicy: [{resourceName: cpu, restartPolicy: "
       "RestartContainer}]}]",
       ""},
      {"ephemeralContainers: [{name: e, image: e}]", "ephemeralContainers"},
  });
  expect_in_container({{"restartPolicy: Always", "restartPolicy", 33}, {"restartPolicy: Always", ""}});
}

TEST(Containers, NeedSoundPorts) {
  expect_in_container({
      {"ports: [{containerPort: 80}, {containerPort: 80, protocol: ''}]", ""},
      {"ports: [{name: http}]", "ports[0].containerPort"},
      {"ports: [{containerPort: 65536}]", "ports[0].containerPort"},
      {"ports: [{containerPort: 1, protocol: tcp}]", "ports[0].protocol"},
      {"ports: [{containerPort: 1, name: a}, {containerPort: 2, name: a}]", "ports[1]"},
      {"ports: [{containerPort: 1, hostPort: 9}, {containerPort: 2, hostPort: 9, protocol: TCP}]",
       "ports[1]"},
      {"ports: [{containerPort: 1, hostPort: 9}, {containerPort: 2, hostPort: 9, hostIP: x}]", ""},
  });
  expect_in_pod({
      {"hostNetwork: true, containers: [{name: a, image: a, ports: [{containerPort: 1, hostPort: 2}]}]",
       "containers[0].ports[0].hostPort"},
      {"hostNetwork: true, containers: [{name: a, image: a, ports: [{containerPort: 1}, {containerPort: "
       "1}]}]",
       "containers[0].ports[1]"},
  });
}

TEST(Containers, NeedSoundVariables) {
  expect_in_container({
      {"env: [{name: 1 a}, {name: 1 a}]", ""},
      {"env: [{name: 1a}]", "env[0].name", 31},
      {"env: [{name: a=b}]", "env[0].name"},
      {"env: [{name: A, valueFrom: {}}]", "env[0].valueFrom"},
      {"env: [{name: A, value: a, valueFrom: {fieldRef: {fieldPath: spec.host}}}]", "env[0].valueFrom"},
      {"env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.labels}}}]",
       "env[0].valueFrom.fieldRef.fieldPath"},
      {R"(env: [{name: A, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['A.b/c']"}}}])", ""},
      {R"(env: [{name: A, valueFrom: {fieldRef: {fieldPath: "metadata.labels['']"}}}])",
       "env[0].valueFrom.fieldRef.fieldPath"},
      {R"(env: [{name: A, valueFrom: {fieldRef: {fieldPath: "']"}}}])",
       "env[0].valueFrom.fieldRef.fieldPath"},
      {"env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: a/b}}}]",
       "env[0].valueFrom.secretKeyRef.key"},
      {"env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1024Ki}}}]", ""},
      {"env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1024}}}]",
       "env[0].valueFrom.resourceFieldRef.divisor"},
      {"envFrom: [{configMapRef: {name: a-}}]", ""},
      {"envFrom: [{prefix: A}]", "envFrom[0]"},
  });
}

TEST(Containers, NeedSoundProbesAndHooks) {
  expect_in_container({
      {"livenessProbe: {httpGet: {port: http, path: ''}, periodSeconds: 0, successThreshold: 0}", ""},
      {"livenessProbe: {periodSeconds: 1}", "livenessProbe"},
      {"livenessProbe: {exec: {command: [a]}, tcpSocket: {port: 1}}", "livenessProbe.tcpSocket"},
      {"startupProbe: {grpc: {port: 1}, successThreshold: 2}", "startupProbe.successThreshold"},
      {"readinessProbe: {tcpSocket: {port: '80'}}", "readinessProbe.tcpSocket.port"},
      {"readinessProbe: {grpc: {port: 1}, terminationGracePeriodSeconds: 1}",
       "readinessProbe.terminationGracePeriodSeconds"},
      {"lifecycle: {preStop: {sleep: {seconds: 31}}}", "lifecycle.preStop.sleep.seconds"},
      {"lifecycle: {preStop: {sleep: {seconds: 0}}}", "", 33},
      {"lifecycle: {preStop: {sleep: {seconds: 0}}}", "lifecycle.preStop.sleep.seconds", 32},
  });
}

TEST(Containers, NeedSoundResources) {
  expect_in_container({
      {"resources: {requests: {cpu: 1000m, memory: 1Gi}, limits: {cpu: 1, memory: 1024Mi}}", ""},
      {"resources: {requests: {cpu: 900u}, limits: {cpu: 100u}}", ""},
      {"resources: {requests: {cpu: 2}, limits: {cpu: 1}}", "resources.requests.cpu"},
      {"resources: {requests: {cpu: 1}, limits: {cpu: null}}", "resources.requests.cpu"},
      {"resources: {limits: {gpu: 1}}", "resources.limits.gpu"},
      {"resources: {requests: {a.test/gpu: 1}}", "resources.requests[a.test/gpu]"},
      {"resources: {limits: {a.test/gpu: 500m}}", "resources.limits[a.test/gpu]"},
      {"resources: {limits: {hugepages-2Mi: 2Mi}}", "resources.limits.hugepages-2Mi"},
      {"resources: {limits: {hugepages-2Mi: 3Mi, cpu: 1}}", "resources.limits.hugepages-2Mi"},
      {"resources: {claims: [{name: gpu}]}", "resources.claims[0].name"},
      {"resources: {claims: [{name: gpu}]}", "", 33},
  });
  expect_in_pod({
      {"resources: {limits: {cpu: 1}}, containers: [{name: a, image: a, resources: {requests: {cpu: 2}}}]",
       "resources.limits.cpu"},
      {"resources: {limits: {cpu: 1}}, containers: [{name: a, image: a, resources: {requests: {cpu: 2}}}]",
       "", 33},
      {"resources: {requests: {cpu: 1}}, containers: [{name: a, image: a, resources: {limits: {cpu: 2}}}]",
       "resources.requests.cpu"},
      {"resources: {requests: {cpu: 1}}, containers: [{name: a, image: a, resources: {requests: {memory: "
       "1}}}]",
       ""},
      {"resourceClaims: [{name: g, resourceClaimName: g}], containers: [{name: a, image: a, resources: {"
       "claims: [{name: g, request: a}, {name: g, request: b}, {name: g}]}}]",
       "containers[0].resources.claims[2]"},
  });
}

TEST(Containers, MountOnlyWhatThePodHas) {
  expect_in_container({
      {"volumeMounts: [{name: data, mountPath: relative, subPath: a..b}, {name: data, mountPath: /b}]", ""},
      {"volumeMounts: [{name: date, mountPath: /a}]", "volumeMounts[0].name"},
      {"volumeMounts: [{name: data, mountPath: /a}, {name: disk, mountPath: /a}]",
       "volumeMounts[1].mountPath"},
      {"volumeMounts: [{name: data, mountPath: /a, subPath: a/../b}]", "volumeMounts[0].subPath"},
      {"volumeMounts: [{name: data, mountPath: /a, mountPropagation: Bidirectional}]",
       "volumeMounts[0].mountPropagation"},
      {"volumeMounts: [{name: data, mountPath: /a, recursiveReadOnly: Enabled}]",
       "volumeMounts[0].recursiveReadOnly"},
      {"volumeMounts: [{name: data, mountPath: /a, recursiveReadOnly: Enabled}]", "", 30},
      {"volumeDevices: [{name: disk, devicePath: /a}]", ""},
      {"volumeDevices: [{name: data, devicePath: /a}]", "volumeDevices[0].name"},
  });
}

TEST(Pods, NeedSoundVolumes) {
  expect_beside_containers({
      {"volumes: [{name: a}, {name: b, emptyDir: {medium: Tape}, secret: null}]", ""},
      {"volumes: [{name: a}, {name: a}]", "volumes[1]"},
      {"volumes: [{name: a, emptyDir: {}, hostPath: {path: /a}}]", "volumes[0].hostPath"},
      {"volumes: [{name: a, secret: {secretName: s, defaultMode: 644}}]", "volumes[0].secret.defaultMode"},
      {"volumes: [{name: a, configMap: {name: c, items: [{key: a, path: ..a}]}}]",
       "volumes[0].configMap.items[0].path"},
      {"volumes: [{name: a, nfs: {server: s, path: a}}]", "volumes[0].nfs.path"},
      {"volumes: [{name: a, iscsi: {targetPortal: t, iqn: iqn.2001.a, lun: 0}}]", "volumes[0].iscsi.iqn"},
      {"volumes: [{name: a, projected: {sources: [{secret: {name: s, items: [{key: a, path: a}]}},"
       " {configMap: {name: c, items: [{key: b, path: a}]}}]}}]",
       "volumes[0].projected.sources[1].configMap.items[0].path"},
      {"volumes: [{name: a, ephemeral: {volumeClaimTemplate: {metadata: {name: n}, spec: {"
       "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}}}]",
       "volumes[0].ephemeral.volumeClaimTemplate.metadata.name"},
      {"volumes: [{name: a, image: {reference: a}}]", ""},
  });
}

TEST(Pods, NeedSoundSecuritySettings) {
  expect_in_container({
      {"securityContext: {runAsUser: 0, runAsNonRoot: true}", ""},
      {"securityContext: {runAsUser: -1}", "securityContext.runAsUser"},
      {"securityContext: {privileged: true, allowPrivilegeEscalation: false}",
       "securityContext.allowPrivilegeEscalation"},
      {"securityContext: {seccompProfile: {type: Localhost}}",
       "securityContext.seccompProfile.localhostProfile"},
      {"securityContext: {procMount: Unmasked}", "securityContext.procMount", 33},
      {"securityContext: {procMount: Unmasked}", "", 32},
      {R"(securityContext: {windowsOptions: {runAsUserName: 'NT AUTHORITY\SYSTEM'}})", ""},
      {R"(securityContext: {windowsOptions: {runAsUserName: 'a\b\c'}})",
       "securityContext.windowsOptions.runAsUserName"},
  });
  expect_beside_containers({
      {"hostUsers: false, hostPID: true", "hostPID", 33},
      {"hostUsers: false, hostPID: true", "", 32},
      {"hostNetwork: true, securityContext: {sysctls: [{name: net/a, value: '1'}]}",
       "securityContext.sysctls[0].name"},
      {"hostIPC: true, securityContext: {sysctls: [{name: kernel.shmmax, value: '1'}]}",
       "securityContext.sysctls[0].name"},
      {"os: {name: windows}, securityContext: {fsGroup: 1}", "securityContext.fsGroup"},
      {"os: {name: linux}, securityContext: {windowsOptions: {}}", "securityContext.windowsOptions"},
      {"securityContext: {windowsOptions: {hostProcess: true}}", "hostNetwork"},
  });
}

TEST(Pods, NeedSoundNamesAndResolvers) {
  expect_beside_containers({
      {"dnsPolicy: '', restartPolicy: '', hostname: '', imagePullSecrets: [{}]", ""},
      {"hostname: a.b", "hostname"},
      {"serviceAccount: A", "serviceAccount"},
      {"serviceAccount: A, serviceAccountName: a", ""},
      {"dnsPolicy: None", "dnsConfig"},
      {"dnsConfig: {searches: [_a.b_c., .]}", "", 33},
      {"dnsConfig: {searches: [a., _a]}", "dnsConfig.searches[1]", 32},
      {"hostAliases: [{ip: 010.0.0.1}, {ip: a}]", "hostAliases[1].ip"},
      {"nodeName: node, schedulingGates: [{name: a}]", "nodeName"},
  });
}

TEST(Pods, NeedSoundPlacement) {
  expect_beside_containers({
      {"tolerations: [{operator: Exists}, {key: a}]", ""},
      {"tolerations: [{effect: NoSchedule}]", "tolerations[0].operator"},
      {"tolerations: [{key: a, tolerationSeconds: 1}]", "tolerations[0].tolerationSeconds"},
      {"topologySpreadConstraints: [{maxSkew: 1, topologyKey: a}]",
       "topologySpreadConstraints[0].whenUnsatisfiable"},
  });
  expect_framed(R"({apiVersion: v1, kind: Pod, metadata: {name: p, labels: {app: a}}, spec: {
      containers: [{name: a, image: a}],
      topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, @}]}})",
                "spec.topologySpreadConstraints[0].",
                {
                    {"matchLabelKeys: [a]", "matchLabelKeys"},
                    {"matchLabelKeys: [app], labelSelector: {matchLabels: {app: a}}", "matchLabelKeys[0]"},
                    {"matchLabelKeys: [b], labelSelector: {matchLabels: {b: a}}", ""},
                    {"matchLabelKeys: [b], labelSelector: {matchLabels: {b: a}}", "matchLabelKeys[0]", 33},
                });
  expect_framed(
      R"({apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: a, image: a}],
      affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{@}]}}}}})",
      "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].",
      {
          {"matchExpressions: [{key: a, operator: Gt, values: [x]}]", ""},
          {"matchExpressions: [{key: a, operator: In}]", "matchExpressions[0].values"},
          {"matchExpressions: [{key: a, operator: In, values: [a b]}]", "matchExpressions[0].values[0]", 33},
          {"matchExpressions: [{key: a, operator: In, values: [a b]}]", "", 32},
          {"matchFields: [{key: spec.name, operator: In, values: [a]}]", "matchFields[0].key"},
      });
}

TEST(Pods, NeedSoundAnnotations) {
  expect_framed(
      R"({apiVersion: v1, kind: Pod, metadata: {name: p, annotations: {@}}, spec: {
      securityContext: {seccompProfile: {type: RuntimeDefault}}, containers: [{name: a, image: a}]}})",
      "metadata.annotations",
      {
          {"controller.kubernetes.io/pod-deletion-cost: '-07'", ""},
          {"controller.kubernetes.io/pod-deletion-cost: '07'",
           "[controller.kubernetes.io/pod-deletion-cost]"},
          {"kubernetes.io/config.mirror: a", "[kubernetes.io/config.mirror]"},
          {"seccomp.security.alpha.kubernetes.io/pod: docker/default", ""},
          {"seccomp.security.alpha.kubernetes.io/pod: unconfined", "spec.securityContext.seccompProfile"},
          {"container.apparmor.security.beta.kubernetes.io/b: unconfined",
           "[container.apparmor.security.beta.kubernetes.io/b]"},
          {"scheduler.alpha.kubernetes.io/tolerations: '[{}]'",
           "[scheduler.alpha.kubernetes.io/tolerations]"},
      });
}

TEST(Pods, FindTheirVolumesInLongLists) {
  std::string volumes;
  std::string mounts;
  for (int i = 0; i < 200; ++i) {
    volumes += fmt::format("{{name: v{}}},", i);
    mounts += fmt::format("{{name: v{0}, mountPath: /{0}}},", i + 1);
  }
  const std::string spec =
      fmt::format("volumes: [{}], containers: [{{name: a, image: a, volumeMounts: [{}]}}]", volumes, mounts);
  expect_in_pod({{spec, "containers[0].volumeMounts[199].name"}});
}

TEST(Pods, WarnOfFieldsBehindAGate) {
  const std::vector<Finding> findings = judge_yaml(R"({apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {
      volumes: [{name: a, image: {reference: a}}],
      containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: /a}]}]}})");
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].severity, Severity::warning);
  EXPECT_EQ(findings[0].message, "the server drops this unless the feature gate ImageVolume is on");
}

}  // namespace
}  // namespace kfast
