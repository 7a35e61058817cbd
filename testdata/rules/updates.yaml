# Read by tests/e2e/test_rule_cases.py, which explains the format.
base: {apiVersion: v1, kind: Service, spec: {ports: [{port: 80}], clusterIP: 127.96.0.88}}
accepted:
  - {spec: {clusterIP: null}}
  - {spec: {clusterIP: ""}}
  - {spec: {clusterIP: "", clusterIPs: []}}
  - {spec: {clusterIPs: null}}
  - {spec: {ipFamilies: null, ipFamilyPolicy: null}}
  - {spec: {type: ExternalName, externalName: a.example}}
  - {spec: {type: ExternalName, externalName: a.example, clusterIP: null}}
  - {spec: {type: LoadBalancer, loadBalancerClass: a}}
  - {$live: {spec: {clusterIP: None}}, spec: {clusterIP: null}}
  - {$live: {spec: {clusterIP: None}}, spec: {clusterIP: "", ports: null}}
  - {$live: {spec: {clusterIP: None}}, spec: {ipFamilies: [IPv6, IPv4]}}
  - {$live: {spec: {clusterIP: None}}, spec: {ipFamilyPolicy: SingleStack}}
  - {$live: {spec: {clusterIP: None}}, spec: {type: ExternalName, externalName: a.example}}
  - {$live: {spec: {type: ExternalName, externalName: a.example, clusterIP: null}}, spec: {type: ClusterIP, clusterIP: 127.96.0.89}}
  - {$live: {spec: {type: NodePort}}, spec: {type: ClusterIP}}
  - {$live: {spec: {type: NodePort, ports: [{port: 80, nodePort: 30002}]}}, spec: {type: ClusterIP, ports: [{port: 81, nodePort: 30002}]}}
  - {$live: {spec: {type: NodePort, ports: [{port: 80, nodePort: 30002}]}}, spec: {ports: [{name: a, port: 80, nodePort: 30002}, {name: b, port: 81, nodePort: 30002, protocol: UDP}]}}
  - {$live: {spec: {externalIPs: [192.0.2.1]}}, spec: {externalIPs: null}}
  - {$live: {spec: {sessionAffinity: ClientIP}}, spec: {sessionAffinity: None}}
  - {$live: {spec: {type: LoadBalancer, loadBalancerClass: a, externalTrafficPolicy: Local}}, spec: {type: ClusterIP}}
  - {$live: {spec: {type: LoadBalancer, externalTrafficPolicy: Local}}, spec: {externalTrafficPolicy: Cluster}}
  - {$live: {spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30002}}, spec: {healthCheckNodePort: null}}
refused:
  spec.clusterIP:
    - {spec: {clusterIP: 127.96.0.89}}
    - {spec: {clusterIP: None}}
    - {spec: {clusterIP: 127.96.0.89, clusterIPs: [127.96.0.89]}}
    - {spec: {type: ExternalName, externalName: a.example, clusterIP: 127.96.0.89}}
    - {$live: {spec: {clusterIP: None}}, spec: {clusterIP: 127.96.0.89}}
    - {$live: {spec: {clusterIP: None}}, spec: {type: NodePort}}
  spec.clusterIPs:
    - {spec: {clusterIPs: [127.96.0.89]}}
  spec.ipFamilies[0]:
    - {spec: {ipFamilies: [IPv6]}}
  spec.ipFamilyPolicy:
    - {spec: {ipFamilies: [IPv4, IPv6]}}
    - {spec: {type: ExternalName, externalName: a.example, ipFamilyPolicy: PreferDualStack}}
  spec.externalTrafficPolicy:
    - {$live: {spec: {type: NodePort}}, spec: {type: ClusterIP, externalTrafficPolicy: Local}}
  spec.ports[0].nodePort:
    - {$live: {spec: {type: NodePort, ports: [{port: 80, nodePort: 30002}]}}, spec: {type: ClusterIP, ports: [{port: 80, nodePort: 30003}]}}
  spec.healthCheckNodePort:
    - {$live: {spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30002}}, spec: {healthCheckNodePort: 30003}}
  spec.loadBalancerClass:
    - {$live: {spec: {type: LoadBalancer, loadBalancerClass: a}}, spec: {loadBalancerClass: null}}
    - {$live: {spec: {type: LoadBalancer}}, spec: {loadBalancerClass: a}}
  spec.allocateLoadBalancerNodePorts:
    - {$live: {spec: {type: LoadBalancer}}, spec: {type: NodePort, allocateLoadBalancerNodePorts: false}}
  spec.loadBalancerSourceRanges:
    - {$live: {spec: {type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.0/8]}}, spec: {type: NodePort}}
---
base: {apiVersion: v1, kind: ConfigMap, data: {a: b}}
accepted:
  - {$live: {immutable: true, data: null}, data: {}}
  - {$live: {immutable: true, binaryData: {b: YWE=}}, binaryData: {b: "YW\nE="}}
  - {immutable: true, data: {a: c}}
  - {metadata: {generation: -1, creationTimestamp: "2030-01-02T03:04:05Z"}}
refused:
  data:
    - {$live: {immutable: true}, data: {a: c}}
  immutable:
    - {$live: {immutable: true}, immutable: false}
    - {$live: {immutable: true}, immutable: null}
  metadata.uid:
    - {metadata: {uid: other}}
  metadata.deletionTimestamp:
    - {metadata: {deletionTimestamp: "2030-01-02T03:04:05Z"}}
  metadata.deletionGracePeriodSeconds:
    - {metadata: {deletionGracePeriodSeconds: 1}}
  metadata.generateName:
    - {metadata: {generateName: A}}
  metadata.finalizers[0]:
    - {metadata: {finalizers: [a]}}
    - {metadata: {finalizers: [a b]}}
---
base: {apiVersion: v1, kind: Secret, data: {a: YWE=}}
accepted:
  - {type: ""}
  - {$live: {immutable: true}, stringData: {a: aa}}
  - {$live: {immutable: true}, stringData: {a: aa}, data: null}
refused:
  type:
    - {type: other}
  data:
    - {$live: {immutable: true}, stringData: {a: ab}}
    - {$live: {immutable: true}, data: null}
---
base: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {kind: Role, name: a}}
accepted:
  - {roleRef: {apiGroup: null}}
refused:
  roleRef.name:
    - {roleRef: {name: b}}
  roleRef.kind:
    - {roleRef: {kind: ClusterRole}}
---
base: {apiVersion: v1, kind: ResourceQuota, spec: {scopes: [Terminating, BestEffort]}}
accepted:
  - {spec: {scopes: [BestEffort, Terminating]}}
  - {spec: {scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: Exists}]}}}
refused:
  spec.scopes:
    - {spec: {scopes: [BestEffort]}}
---
base: {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4}
refused:
  addressType:
    - {addressType: IPv6}
---
base: {apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {ingressClassName: a, rules: [{host: a}]}}
accepted:
  - {metadata: {annotations: {kubernetes.io/ingress.class: b}}}
refused:
  spec.tls[0].secretName:
    - {spec: {tls: [{secretName: A}]}}
---
base: {apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {controller: a/b}}
refused:
  spec.controller:
    - {spec: {controller: a/c}}
  spec.parameters.name:
    - {spec: {parameters: {kind: ""}}}
---
base: {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, spec: {cidrs: [127.97.0.0/16]}}
accepted:
  - {spec: {cidrs: [127.97.0.0/16, "2001:db8::/112"]}}
refused:
  spec.cidrs[0]:
    - {spec: {cidrs: [127.98.0.0/16]}}
---
base: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 1}
accepted:
  - {preemptionPolicy: null, description: a}
refused:
  value:
    - {value: 2}
  preemptionPolicy:
    - {preemptionPolicy: Never}
---
base: {apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: a}
refused:
  handler:
    - {handler: b}
  overhead.podFixed.cpu:
    - {overhead: {podFixed: {cpu: -1}}}
  scheduling.nodeSelector.a:
    - {scheduling: {nodeSelector: {a: b c}}}
---
base: {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: a}
accepted:
  - {reclaimPolicy: null, volumeBindingMode: null, mountOptions: [a], allowVolumeExpansion: true}
  - {allowedTopologies: [{matchLabelExpressions: [{key: a, values: [a]}]}]}
refused:
  provisioner:
    - {provisioner: b}
  parameters:
    - {parameters: {a: b}}
  reclaimPolicy:
    - {reclaimPolicy: Retain}
  volumeBindingMode:
    - {volumeBindingMode: WaitForFirstConsumer}
  allowedTopologies[0].matchLabelExpressions:
    - {allowedTopologies: [{}]}
---
base: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, spec: {}}
accepted:
  - {spec: {attachRequired: null, volumeLifecycleModes: []}}
  - {spec: {podInfoOnMount: true, fsGroupPolicy: File, storageCapacity: true}}
refused:
  spec.attachRequired:
    - {spec: {attachRequired: false}}
  spec.fsGroupPolicy:
    - {spec: {fsGroupPolicy: a}}
  spec.volumeLifecycleModes:
    - {spec: {volumeLifecycleModes: [Ephemeral]}}
  spec.tokenRequests[0].expirationSeconds:
    - {spec: {tokenRequests: [{expirationSeconds: 1}]}}
---
base: {apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, driverName: a, parameters: {a: b}}
refused:
  driverName:
    - {driverName: b}
  parameters:
    - {parameters: {a: c}}
---
base: {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, storageClassName: a}
refused:
  storageClassName:
    - {storageClassName: b}
  capacity:
    - {capacity: "-1"}
---
base: {apiVersion: coordination.k8s.io/v1, kind: Lease}
refused:
  spec.leaseTransitions:
    - {spec: {leaseTransitions: -1}}
---
base: {apiVersion: v1, kind: LimitRange}
refused:
  spec.limits[0].type:
    - {spec: {limits: [{type: a}]}}
