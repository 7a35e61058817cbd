# Read by tests/e2e/test_rule_cases.py, which explains the format.
base: {apiVersion: v1, kind: ConfigMap}
accepted:
  - {metadata: {generateName: A-}}
  - {metadata: {generateName: a_-}}
  - {metadata: {name: null, generateName: <a*253>-}}
  - {metadata: {name: <a*64>.b}}
  - {metadata: {deletionGracePeriodSeconds: -1, deletionTimestamp: "2030-01-02T03:04:05Z", selfLink: x, uid: x}}
  - {metadata: {annotations: {a: <a*262143>}}}
  - {metadata: {annotations: {Example.COM/A: a}}}
  - {metadata: {annotations: {"K": a}}}
  - {metadata: {finalizers: [kubernetes, kubernetes]}}
  - {metadata: {ownerReferences: [{apiVersion: /v1, kind: A, name: a, uid: a}]}}
  - {metadata: {ownerReferences: [{apiVersion: v1, kind: A, name: a, uid: a, controller: true}, {apiVersion: v1, kind: A, name: a, uid: a, controller: true}]}}
  - {metadata: {managedFields: [{}]}}
  - {metadata: {managedFields: [{operation: Guess, manager: a, apiVersion: v1, fieldsType: FieldsV1}]}}
  - {data: {a..b: a, .a: a}}
  - {data: {a: <a*1048576>}}
refused:
  metadata.generateName:
    - {metadata: {name: null, generateName: a.}}
    - {metadata: {name: null, generateName: a.-}}
    - {metadata: {name: null, generateName: "-"}}
    - {metadata: {name: null, generateName: A-}}
    - {metadata: {name: null, generateName: a_-}}
    - {metadata: {name: null, generateName: <a*254>-}}
  metadata.generation:
    - {metadata: {generation: -1}}
  metadata.annotations:
    - {metadata: {annotations: {a: <a*262144>}}}
  metadata.finalizers:
    - {metadata: {finalizers: [orphan, foregroundDeletion]}}
  metadata.ownerReferences[0].kind:
    - {metadata: {ownerReferences: [{apiVersion: v1, kind: Event, name: a, uid: a}]}}
  metadata.ownerReferences[0].apiVersion:
    - {metadata: {ownerReferences: [{apiVersion: a/b/c, kind: A, name: a, uid: a}]}}
    - {metadata: {ownerReferences: [{apiVersion: a/, kind: A, name: a, uid: a}]}}
  metadata.ownerReferences[1].controller:
    - {metadata: {ownerReferences: [{apiVersion: v1, kind: A, name: a, uid: a, controller: true}, {apiVersion: v1, kind: A, name: b, uid: a, controller: true}]}}
  data[.]:
    - {data: {".": a}}
  data:
    - {data: {a: <a*1048575>}, binaryData: {b: YWE=}}
---
base: {apiVersion: v1, kind: Secret}
accepted:
  - {stringData: {a: <a*1048576>}, data: {a: YWE=}}
  - {type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "null"}}
  - {type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '{"a": "\ud800", "b": 123456789012345678901234567890}'}}
  - {type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: " {}\n"}, data: {.dockerconfigjson: YWE=}}
  - {type: kubernetes.io/basic-auth, stringData: {password: ""}}
  - {type: bootstrap.kubernetes.io/token}
  - {type: Not a type}
refused:
  stringData[***]:
    - {stringData: {a/b: a}}
  stringData:
    - {stringData: {a: <a*1048576>}, data: {b: YWE=}}
  stringData[.dockerconfigjson]:
    - {type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "[]"}}
    - {type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: ""}}
    - {type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "{} {}"}}
  stringData.ssh-privatekey:
    - {type: kubernetes.io/ssh-auth, stringData: {ssh-privatekey: ""}}
---
base: {apiVersion: v1, kind: ServiceAccount}
accepted:
  - {secrets: [{name: Not a name}], imagePullSecrets: [{}]}
---
base: {apiVersion: v1, kind: Namespace}
accepted:
  - {spec: {finalizers: [orphan]}}
  - {metadata: {labels: {kubernetes.io/metadata.name: not a value}}}
  - {metadata: {labels: {pod-security.kubernetes.io/other: a}}}
  - {metadata: {labels: {pod-security.kubernetes.io/warn-version: v1.0}}}
refused:
  metadata.labels[pod-security.kubernetes.io/enforce]:
    - {metadata: {labels: {pod-security.kubernetes.io/enforce: ""}}}
  metadata.labels[pod-security.kubernetes.io/warn-version]:
    - {metadata: {labels: {pod-security.kubernetes.io/warn-version: v1.030}}}
    - {metadata: {labels: {pod-security.kubernetes.io/warn-version: v2.0}}}
---
base: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole}
accepted:
  - {rules: [{verbs: [""], apiGroups: [""], resources: [""]}]}
  - {aggregationRule: {clusterRoleSelectors: [{}]}}
  - {metadata: {name: <a*300>}}
refused:
  rules[0].nonResourceURLs:
    - {rules: [{verbs: [""], nonResourceURLs: [a], resourceNames: [a]}]}
  aggregationRule.clusterRoleSelectors[0].matchExpressions[0].values[0]:
    - {aggregationRule: {clusterRoleSelectors: [{matchExpressions: [{key: a, operator: In, values: [a b]}]}]}}
---
base: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {kind: Role, name: a}}
accepted:
  - {subjects: [{kind: ServiceAccount, name: a, namespace: Not a name}]}
  - {subjects: [{kind: User, name: a, namespace: a}]}
refused:
  subjects[0].name:
    - {subjects: [{kind: ServiceAccount, name: "a:b"}]}
  subjects[0].apiGroup:
    - {subjects: [{kind: ServiceAccount, name: a, apiGroup: rbac.authorization.k8s.io}]}
  subjects[0].kind:
    - {subjects: [{kind: user, name: a}]}
---
base: {apiVersion: v1, kind: ResourceQuota}
accepted:
  - {spec: {hard: {pods: "0.9999"}}}
  - {spec: {hard: {requests.example.com/gpu: "0.5"}}}
  - {spec: {hard: {a.kubernetes.io/gpu: "0.5"}}}
  - {spec: {hard: {requests.hugepages-x: "1"}}}
  - {spec: {hard: {pods: 1e30}}}
  - {spec: {hard: {pods: 10P}}}
  - {spec: {hard: {count/pods: "1"}, scopes: [BestEffort]}}
  - {spec: {hard: {limits.cpu: "1"}, scopes: [CrossNamespacePodAffinity, CrossNamespacePodAffinity]}}
  - {spec: {scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [Not a name]}]}}}
  - {status: {hard: {x: "-1"}}}
refused:
  spec.hard.cpu:
    - {spec: {hard: {cpu: "-1"}}}
    - {spec: {hard: {cpu: "-0.0001"}}}
    - {spec: {hard: {cpu: "1"}, scopes: [BestEffort]}}
  spec.hard[count/pods]:
    - {spec: {hard: {count/pods: "0.5"}}}
  spec.hard[gold.storageclass.storage.k8s.io/requests.storage]:
    - {spec: {hard: {gold.storageclass.storage.k8s.io/requests.storage: "0.5"}}}
  spec.hard.storage:
    - {spec: {hard: {storage: "1"}}}
  spec.hard[limits.hugepages-2Mi]:
    - {spec: {hard: {limits.hugepages-2Mi: "1"}}}
  spec.hard[requests.ephemeral-storage]:
    - {spec: {hard: {requests.ephemeral-storage: "1"}, scopes: [PriorityClass]}}
  spec.hard.hugepages-2Mi:
    - {spec: {hard: {hugepages-2Mi: "1"}, scopes: [Terminating]}}
  spec.scopes[0]:
    - {$minors: [30, 31, 32], spec: {hard: {requests.storage: "1"}, scopes: [VolumeAttributesClass]}}
  spec.hard.pods:
    - {spec: {hard: {pods: "1"}, scopes: [VolumeAttributesClass]}}
  spec.scopeSelector.matchExpressions:
    - {spec: {scopeSelector: {matchExpressions: [{scopeName: BestEffort, operator: Exists}, {scopeName: NotBestEffort, operator: Exists}]}}}
  spec.scopeSelector.matchExpressions[0].operator:
    - {spec: {scopeSelector: {matchExpressions: [{scopeName: CrossNamespacePodAffinity, operator: DoesNotExist}]}}}
---
base: {apiVersion: v1, kind: LimitRange}
accepted:
  - {spec: {}}
  - {spec: {limits: [{type: Container, min: {cpu: "-1"}}]}}
  - {spec: {limits: [{type: Container, min: {cpu: 0.0002}, max: {cpu: 0.0001}}]}}
  - {spec: {limits: [{type: Pod, min: {cpu: 0.0002}, max: {cpu: 0.0001}}]}}
  - {spec: {limits: [{type: Container, default: {cpu: 0.0001}, defaultRequest: {cpu: 0.0002}}]}}
  - {spec: {limits: [{type: Pod, maxLimitRequestRatio: {cpu: 0.9999}}]}}
  - {spec: {limits: [{type: Pod, min: {cpu: 0}, max: {cpu: 0}, maxLimitRequestRatio: {cpu: 2}}]}}
  - {spec: {limits: [{type: Pod, min: {cpu: 2}, max: {cpu: 3}, maxLimitRequestRatio: {cpu: 1.5}}]}}
  - {spec: {limits: [{type: Container, min: {example.com/gpu: 1}, max: {example.com/gpu: 2}}]}}
  - {spec: {limits: [{type: Container, max: {hugepages-x: 2}}]}}
  - {spec: {limits: [{type: Pod, default: {}}]}}
  - {spec: {limits: [{type: PersistentVolumeClaim, max: {storage: 1, pods: 1}}]}}
refused:
  spec.limits[0].maxLimitRequestRatio.cpu:
    - {spec: {limits: [{type: Pod, min: {cpu: 2}, max: {cpu: 3}, maxLimitRequestRatio: {cpu: 1.501}}]}}
  spec.limits[0].max[requests.example.com/gpu]:
    - {spec: {limits: [{type: Container, max: {requests.example.com/gpu: 2}}]}}
  spec.limits[0]:
    - {spec: {limits: [{type: PersistentVolumeClaim, max: {cpu: 1}}]}}
  spec.limits[0].type:
    - {spec: {limits: [{max: {cpu: 1}}]}}
