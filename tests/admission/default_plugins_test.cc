#include "admission/default_plugins.h"

#include "admission/writes.h"

namespace kfast::admission {
namespace {

class DefaultPluginsTest : public Writes {
 protected:
  Value completed(const Resource& resource, std::string_view spec) {
    return with_plugin_defaults(trees_.arena, settings_, write(resource), with_spec(spec));
  }
  Value pod_spec(std::string_view spec) { return completed(kPod, spec)["spec"]; }
  std::string judge(std::string_view spec) {
    return reported(with_spec(spec),
                    [&](const Field& pod) { check_pod_classes(settings_, write(kPod), pod); });
  }
  void default_storage_class(std::string_view name, std::string_view created) {
    settings_.add({"storage.k8s.io", "StorageClass"}, "",
                  trees_(fmt::format("metadata: {{name: {}, creationTimestamp: '{}', annotations: "
                                     "{{storageclass.kubernetes.io/is-default-class: 'true'}}}}",
                                     name, created)));
  }
};

TEST_F(DefaultPluginsTest, APlainPodGetsWhatEveryServerAdds) {
  EXPECT_EQ(pod_spec("containers: [{}]"), trees_(R"(
serviceAccountName: default
serviceAccount: default
priority: 0
preemptionPolicy: PreemptLowerPriority
tolerations:
- {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
- {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
containers:
- volumeMounts:
  - {name: kube-api-access-xxxxx, readOnly: true, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}
volumes:
- name: kube-api-access-xxxxx
  projected:
    defaultMode: 420
    sources:
    - serviceAccountToken: {expirationSeconds: 3607, path: token}
    - configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: ca.crt}]}
    - downwardAPI: {items: [{path: namespace, fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}}]}
)"));
}

TEST_F(DefaultPluginsTest, ThePodOverridesItsAccount) {
  given({"", "ServiceAccount"}, "default",
        "automountServiceAccountToken: false, imagePullSecrets: [{name: a}]");
  EXPECT_FALSE(pod_spec("containers: [{}]")["volumes"].exists());
  EXPECT_EQ(pod_spec("")["imagePullSecrets"], trees_("[{name: a}]"));
  EXPECT_EQ(pod_spec("automountServiceAccountToken: true, containers: [{}]")["volumes"].size(), 1);
  EXPECT_EQ(pod_spec("imagePullSecrets: [{name: b}]")["imagePullSecrets"], trees_("[{name: b}]"));
}

TEST_F(DefaultPluginsTest, PriorityComesFromAKnownClass) {
  given({"scheduling.k8s.io", "PriorityClass"}, "low",
        "value: 5, globalDefault: true, preemptionPolicy: Never");
  EXPECT_EQ(pod_spec("")["priorityClassName"].text(), "low");
  EXPECT_EQ(pod_spec("")["preemptionPolicy"].text(), "Never");
  EXPECT_EQ(pod_spec("priorityClassName: system-node-critical")["priority"].integer(), 2'000'001'000);
  EXPECT_FALSE(pod_spec("priorityClassName: other")["priority"].exists());
  EXPECT_EQ(judge("priority: 6, preemptionPolicy: Never"), "spec.priority");
  EXPECT_EQ(judge("priority: 6, priorityClassName: other"), "");
}

TEST_F(DefaultPluginsTest, ARuntimeClassAddsOverheadAndPlacement) {
  given({"node.k8s.io", "RuntimeClass"}, "vm",
        "overhead: {podFixed: {cpu: '1'}}, scheduling: {nodeSelector: {a: b}, tolerations: [{operator: "
        "Exists}]}");
  const Value spec = pod_spec("runtimeClassName: vm, nodeSelector: {c: d}");
  EXPECT_EQ(spec["overhead"], trees_("{cpu: '1'}"));
  EXPECT_EQ(spec["nodeSelector"], trees_("{a: b, c: d}"));
  EXPECT_EQ(spec["tolerations"], trees_("[{operator: Exists}]"));
  EXPECT_EQ(judge("runtimeClassName: vm, overhead: {cpu: 1000m}, nodeSelector: {a: b}"), "");
  EXPECT_EQ(judge("runtimeClassName: vm, overhead: {cpu: 2}, nodeSelector: {a: c}"),
            "spec.overhead spec.nodeSelector.a");
}

TEST_F(DefaultPluginsTest, AClaimGetsTheNewestDefaultClass) {
  default_storage_class("old", "2020-01-01T00:00:00Z");
  default_storage_class("young", "2021-01-01T00:00:00Z");
  EXPECT_EQ(
      completed(kClaim, ""),
      trees_("{metadata: {finalizers: [kubernetes.io/pvc-protection]}, spec: {storageClassName: young}}"));
  EXPECT_EQ(completed(kClaim, "storageClassName: ''")["spec"], trees_("{storageClassName: ''}"));
  default_storage_class("ageless", "");
  EXPECT_EQ(completed(kClaim, "")["spec"].size(), 0);
}

}  // namespace
}  // namespace kfast::admission
