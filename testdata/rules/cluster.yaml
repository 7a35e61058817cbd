# Read by tests/e2e/test_rule_cases.py, which explains the format.
base: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass}
accepted:
  - {description: no value}
  - {metadata: {name: system-node-critical}, value: 2000001000}
refused:
  value:
    - {metadata: {name: system-cluster-critical}, value: 2000000000, globalDefault: true}
    - {metadata: {name: system-cluster-critical}, value: 1}
  metadata.generateName:
    - {metadata: {name: null, generateName: system-}}
---
base: {apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: a}
accepted:
  - {overhead: {podFixed: {cpu: 1, hugepages-2Mi: 0}}}
  - {overhead: {podFixed: {example.com/gpu: 0.9999}}}
  - {scheduling: {tolerations: [{key: a}, {key: a, operator: Equal}]}}
refused:
  overhead.podFixed.hugepages-2Mi:
    - {overhead: {podFixed: {hugepages-2Mi: 2Mi}}}
    - {overhead: {podFixed: {cpu: 1, hugepages-2Mi: 3Mi}}}
  overhead.podFixed.hugepages-x:
    - {overhead: {podFixed: {cpu: 1, hugepages-x: 2Mi}}}
  overhead.podFixed.storage:
    - {overhead: {podFixed: {storage: 1}}}
  scheduling.nodeSelector.a:
    - {scheduling: {nodeSelector: {a: b c}}}
  scheduling.tolerations[1]:
    - {scheduling: {tolerations: [{key: a, effect: NoExecute, tolerationSeconds: 1}, {key: a, effect: NoExecute, tolerationSeconds: 2}]}}
---
base: {apiVersion: coordination.k8s.io/v1, kind: Lease}
refused:
  spec.leaseTransitions:
    - {spec: {leaseTransitions: -1}}
  spec.strategy:
    - {$minors: [30], spec: {strategy: Other}}
  spec.preferredHolder:
    - {$minors: [30], spec: {preferredHolder: a}}
---
base: {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: a}
accepted:
  - {provisioner: Example.com/A}
  - {reclaimPolicy: ""}
  - {allowedTopologies: [{matchLabelExpressions: [{key: a, values: [a b, ""]}]}]}
refused:
  volumeBindingMode:
    - {volumeBindingMode: ""}
  parameters:
    - {parameters: {a: <a*262144>}}
  allowedTopologies[0].matchLabelExpressions:
    - {allowedTopologies: [{}]}
    - {allowedTopologies: [{}, {}]}
  allowedTopologies[1]:
    - {allowedTopologies: [{matchLabelExpressions: [{key: a, values: [a, b]}, {key: b, values: [a]}]}, {matchLabelExpressions: [{key: b, values: [a]}, {key: a, values: [b, a]}]}]}
---
base: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, spec: {}}
accepted:
  - {spec: null}
  - {metadata: {name: <a*64>}}
  - {spec: {volumeLifecycleModes: [Persistent, Persistent]}}
  - {spec: {tokenRequests: [{expirationSeconds: 4294967296}]}}
refused:
  metadata.name:
    - {metadata: {name: Disk.example.com}}
  spec.fsGroupPolicy:
    - {spec: {fsGroupPolicy: ""}}
  spec.tokenRequests[0].expirationSeconds:
    - {spec: {tokenRequests: [{expirationSeconds: 4294967297}]}}
  spec.nodeAllocatableUpdatePeriodSeconds:
    - {$minors: [30, 31, 32], spec: {nodeAllocatableUpdatePeriodSeconds: 9}}
---
base: {apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, driverName: a, parameters: {a: b}}
since: 34
accepted:
  - {driverName: a/b}
  - {driverName: A_b}
  - {driverName: Example.com/b}
  - {parameters: {a: ""}}
refused:
  driverName:
    - {driverName: <a*64>}
---
base: {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, storageClassName: a}
accepted:
  - {maximumVolumeSize: "-1"}
refused:
  capacity:
    - {capacity: "-1"}
  storageClassName:
    - {storageClassName: null}
  nodeTopology.matchExpressions[0].values[0]:
    - {nodeTopology: {matchExpressions: [{key: a, operator: In, values: [a b]}]}}
---
base: {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}}]}
accepted:
  - {webhooks: {name: <a*64>.b.c}}
  - {webhooks: {clientConfig: {service: {name: Not a name, path: ""}}}}
  - {webhooks: {clientConfig: {service: {path: /a/}}}}
  - {webhooks: {clientConfig: {caBundle: YWE=}}}
  - {webhooks: {clientConfig: {service: null, url: "HTTPS://a:/b c?#"}}}
  - {webhooks: {clientConfig: {service: null, url: "https://:1"}}}
  - {webhooks: {clientConfig: {service: null, url: "https://[::1]:1/"}}}
  - {webhooks: {rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [a/b, a/*]}]}}
  - {webhooks: {rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [a, "*"]}]}}
  - {webhooks: {rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: ["*", a, "*"]}]}}
  - {webhooks: {matchConditions: [{name: a, expression: request.dryRun}]}}
  - {webhooks: {matchConditions: [{name: a, expression: namespaceObject == null}]}}
  - {webhooks: {matchConditions: [{name: a, expression: "authorizer.requestResource.check('get').allowed()"}]}}
refused:
  webhooks[0].name:
    - {webhooks: {name: a.b.c.}}
  webhooks[0].failurePolicy:
    - {webhooks: {failurePolicy: ""}}
  webhooks[0].clientConfig.service.path:
    - {webhooks: {clientConfig: {service: {path: //}}}}
    - {webhooks: {clientConfig: {service: {path: /a//}}}}
    - {webhooks: {clientConfig: {service: {path: /a_b}}}}
  webhooks[0].clientConfig.service.port:
    - {webhooks: {clientConfig: {service: {port: 0}}}}
  webhooks[0].clientConfig.url:
    - {webhooks: {clientConfig: {service: null, url: "https://@a"}}}
    - {webhooks: {clientConfig: {service: null, url: "https://a:x"}}}
    - {webhooks: {clientConfig: {service: null, url: "https://a/%zz"}}}
    - {webhooks: {clientConfig: {service: null, url: "https://a{b"}}}
    - {webhooks: {clientConfig: {service: null, url: "https://[::1"}}}
  webhooks[0].rules[0].resources[1]:
    - {webhooks: {rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [a/*, a/b]}]}}
    - {webhooks: {rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: ["*/b", a/b]}]}}
  webhooks[0].rules[0].resources:
    - {webhooks: {rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: ["*", a]}]}}
  webhooks[0].rules[0].apiVersions[0]:
    - {webhooks: {rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [""], resources: [a]}]}}
  webhooks[0].matchConditions[0].expression:
    - {webhooks: {matchConditions: [{name: a, expression: object.a}]}}
    - {webhooks: {matchConditions: [{name: a, expression: request.name}]}}
    - {webhooks: {matchConditions: [{name: a, expression: request.nam == 'a'}]}}
    - {webhooks: {matchConditions: [{name: a, expression: request.uid == 'a'}]}}
    - {webhooks: {matchConditions: [{name: a, expression: params == null}]}}
    - {webhooks: {matchConditions: [{name: a, expression: variables.a == 1}]}}
---
base: {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, spec: {matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [a]}]}, validations: [{expression: "true"}]}}
accepted:
  - {spec: {validations: {message: "a\n"}}}
  - {spec: {validations: {expression: "true &&\ntrue"}}}
  - {spec: {validations: {expression: "namespaceObject.metadata.name == 'a'"}}}
  - {spec: {validations: {messageExpression: "'a' + object.a"}}}
  - {spec: {variables: [{name: a, expression: "true"}], validations: {expression: variables.a}}}
  - {spec: {variables: [{name: a, expression: "1"}, {name: a, expression: "2"}]}}
  - {spec: {paramKind: {apiVersion: v1, kind: ConfigMap}, matchConditions: [{name: a, expression: params == null}]}}
  - {spec: {paramKind: {apiVersion: /v1, kind: A}}}
  - {spec: {auditAnnotations: [{key: a, valueExpression: "null"}]}}
  - {spec: {auditAnnotations: [{key: a, valueExpression: "'<a*5118>'"}]}}
  - {spec: {matchConstraints: {resourceRules: {resourceNames: [""]}}}}
refused:
  spec:
    - {spec: {validations: []}}
  spec.validations[0].message:
    - {spec: {validations: {message: " "}}}
    - {spec: {validations: {message: "a\nb"}}}
  spec.validations[0].expression:
    - {spec: {validations: {expression: object.a}}}
    - {spec: {validations: {expression: "object.a ? object.b : true"}}}
    - {spec: {validations: {expression: "object.?a.orValue(true)"}}}
    - {spec: {validations: {expression: "object.a[0]"}}}
    - {spec: {validations: {expression: "variables.a == 1"}}}
    - {spec: {variables: [{name: a, expression: object.a}], validations: {expression: variables.a}}}
  spec.validations[0].messageExpression:
    - {spec: {validations: {messageExpression: " "}}}
    - {spec: {validations: {messageExpression: object.a}}}
    - {spec: {validations: {messageExpression: "string(authorizer.path('a').check('get').allowed())"}}}
  spec.validations[0].reason:
    - {spec: {validations: {reason: ""}}}
    - {spec: {validations: {reason: Unauthorized}}}
  spec.variables[0].expression:
    - {spec: {variables: [{name: a, expression: variables.b}, {name: b, expression: "2"}]}}
    - {spec: {variables: [{name: a, expression: variables.a}]}}
  spec.variables[0].name:
    - {spec: {variables: [{name: namespace, expression: "1"}]}}
  spec.matchConditions[0].expression:
    - {spec: {variables: [{name: _A1, expression: "1"}], matchConditions: [{name: a, expression: variables._A1 == 1}]}}
  spec.paramKind.apiVersion:
    - {spec: {paramKind: {apiVersion: a/, kind: A}}}
    - {spec: {paramKind: {apiVersion: A/v1, kind: A}}}
    - {spec: {paramKind: {apiVersion: a/V1, kind: A}}}
  spec.auditAnnotations[0].valueExpression:
    - {spec: {auditAnnotations: [{key: a, valueExpression: "1"}]}}
    - {spec: {auditAnnotations: [{key: a, valueExpression: object.a}]}}
    - {spec: {auditAnnotations: [{key: a, valueExpression: "'<a*5119>'"}]}}
---
base: {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, spec: {policyName: a, validationActions: [Deny]}}
accepted:
  - {spec: {paramRef: {name: a, namespace: Not a name, parameterNotFoundAction: Deny}}}
  - {spec: {matchResources: {}}}
refused:
  spec.paramRef.parameterNotFoundAction:
    - {spec: {paramRef: {name: a}}}
  spec.policyName:
    - {spec: {policyName: A}}
---
base: {apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.a}, spec: {group: a, version: v1, groupPriorityMinimum: 1, versionPriority: 1}}
accepted:
  - {metadata: {name: v1.}, spec: {group: null}}
  - {metadata: {generateName: v1.a}}
  - {spec: {groupPriorityMinimum: 20000, versionPriority: 1000}}
  - {spec: {service: {name: A b, namespace: A b}}}
refused:
  spec.group:
    - {metadata: {name: v2.}, spec: {group: null, version: v2}}
    - {metadata: {name: v1.A}, spec: {group: A}}
  spec.version:
    - {metadata: {name: 1.a}, spec: {version: "1"}}
  spec.groupPriorityMinimum:
    - {spec: {groupPriorityMinimum: 20001}}
  spec.service.namespace:
    - {spec: {service: {name: a}}}
  spec.service.port:
    - {spec: {service: {name: a, namespace: a, port: 0}}}
---
base: {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: FlowSchema, spec: {priorityLevelConfiguration: {name: a}}}
accepted:
  - {spec: {matchingPrecedence: 0}}
  - {spec: {rules: [{subjects: [{kind: User, user: {name: a}}], nonResourceRules: [{verbs: ["*"], nonResourceURLs: [/, /*]}]}]}}
refused:
  spec.matchingPrecedence:
    - {spec: {matchingPrecedence: 1}}
    - {spec: {matchingPrecedence: 10001}}
    - {metadata: {name: exempt}}
  spec.rules[0]:
    - {spec: {rules: [{subjects: [{kind: User, user: {name: a}}]}]}}
  spec.rules[0].subjects[0].serviceAccount.namespace:
    - {spec: {rules: [{subjects: [{kind: ServiceAccount, serviceAccount: {name: "*", namespace: "*"}}], nonResourceRules: [{verbs: ["*"], nonResourceURLs: ["*"]}]}]}}
  spec.rules[0].nonResourceRules[0].nonResourceURLs[0]:
    - {spec: {rules: [{subjects: [{kind: User, user: {name: a}}], nonResourceRules: [{verbs: ["*"], nonResourceURLs: [/a*]}]}]}}
    - {spec: {rules: [{subjects: [{kind: User, user: {name: a}}], nonResourceRules: [{verbs: ["*"], nonResourceURLs: [/a b]}]}]}}
  spec.rules[0].resourceRules[0].namespaces:
    - {spec: {rules: [{subjects: [{kind: User, user: {name: a}}], resourceRules: [{verbs: [get], apiGroups: [a], resources: [a], namespaces: ["*", a]}]}]}}
---
base: {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}}
accepted:
  - {spec: {limited: {nominalConcurrencyShares: 0}}}
  - {spec: {limited: {limitResponse: {queuing: {queues: 1024, handSize: 6}}}}}
  - {metadata: {name: exempt}, spec: {type: Exempt, limited: null, exempt: {lendablePercent: 5}}}
refused:
  spec.limited.borrowingLimitPercent:
    - {spec: {limited: {borrowingLimitPercent: -1}}}
  spec.limited.limitResponse.queuing.handSize:
    - {spec: {limited: {limitResponse: {queuing: {queues: 7}}}}}
    - {spec: {limited: {limitResponse: {queuing: {queues: 1025, handSize: 6}}}}}
  spec.type:
    - {spec: {type: Exempt, limited: null}}
    - {metadata: {name: exempt}}
  spec.exempt.lendablePercent:
    - {metadata: {name: exempt}, spec: {type: Exempt, limited: null, exempt: {lendablePercent: 101}}}
  spec.limited:
    - {metadata: {name: catch-all}}
---
base: {apiVersion: v1, kind: Node}
accepted:
  - {spec: {}}
  - {spec: {podCIDR: 10.0.0.0/8, podCIDRs: [x]}}
refused:
  spec.taints[0].effect:
    - {spec: {taints: [{key: a}]}}
  spec.taints[0].key:
    - {spec: {taints: [{effect: NoSchedule}]}}
  spec.taints[0].value:
    - {spec: {taints: [{key: a, effect: NoSchedule, value: a b}]}}
  spec.taints[1]:
    - {spec: {taints: [{key: a, effect: NoSchedule}, {key: a, value: b, effect: NoSchedule}]}}
  spec.podCIDR:
    - {spec: {podCIDR: x}}
  spec.podCIDRs[0]:
    - {spec: {podCIDRs: [x]}}
  spec.podCIDRs[1]:
    - {spec: {podCIDRs: [10.0.0.0/8, 11.0.0.0/8]}}
---
base: {apiVersion: v1, kind: Event}
accepted:
  - {message: a}
---
base: {apiVersion: events.k8s.io/v1, kind: Event, eventTime: "2030-01-02T03:04:05.000000Z", type: Normal, reportingController: a, reportingInstance: a, action: a, reason: a}
accepted:
  - {note: a}
refused:
  eventTime:
    - {eventTime: null}
  type:
    - {type: Other}
    - {type: null}
  reportingController:
    - {reportingController: a b}
    - {reportingController: null}
  reportingInstance:
    - {reportingInstance: null}
  action:
    - {action: null}
  reason:
    - {reason: <a*129>}
  note:
    - {note: <a*1025>}
  series.count:
    - {series: {}}
---
base: {apiVersion: apps/v1, kind: ControllerRevision, data: {}}
accepted:
  - {revision: 0}
refused:
  revision:
    - {revision: -1}
  data:
    - {data: null}
---
base: {apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, spec: {signerName: a.b/c, usages: [client auth]}}
refused:
  spec.request:
    - {spec: {expirationSeconds: 599, usages: [a, a], signerName: a}}
---
base: {apiVersion: storage.k8s.io/v1, kind: CSINode}
accepted:
  - {spec: {}}
refused:
  spec.drivers[0].nodeID:
    - {spec: {drivers: [{name: a}]}}
  spec.drivers[0].name:
    - {spec: {drivers: [{nodeID: a}]}}
---
base: {apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}}
accepted:
  - {spec: {}}
refused:
  spec.attacher:
    - {spec: {attacher: null}}
  spec.nodeName:
    - {spec: {nodeName: A}}
  spec.source:
    - {spec: {source: null}}
---
base: {apiVersion: resource.k8s.io/v1, kind: DeviceClass}
since: 34
accepted:
  - {spec: null}
  - {spec: {config: [{opaque: {driver: A.b, parameters: {}}}]}}
  - {spec: {extendedResourceName: a b}}
refused:
  spec.selectors[0].cel:
    - {spec: {selectors: [{}]}}
  spec.selectors[0].cel.expression:
    - {spec: {selectors: [{cel: {}}]}}
    - {spec: {selectors: [{cel: {expression: "1 +"}}]}}
  spec.config[0].opaque:
    - {spec: {config: [{}]}}
  spec.config[0].opaque.parameters:
    - {spec: {config: [{opaque: {driver: a}}]}}
    - {spec: {config: [{opaque: {driver: a, parameters: []}}]}}
  spec.config[0].opaque.driver:
    - {spec: {config: [{opaque: {driver: a_b, parameters: {}}}]}}
---
base: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a}}]}}}
since: 34
accepted:
  - {spec: null}
  - {spec: {devices: {requests: {exactly: {count: 0}}}}}
  - {spec: {devices: {constraints: [{distinctAttribute: a/b}]}}}
  - {spec: {devices: {constraints: [{matchAttribute: a/b/c}]}}}
refused:
  spec.devices.requests[0].name:
    - {spec: {devices: {requests: {name: a.b}}}}
  spec.devices.requests[0]:
    - {spec: {devices: {requests: {exactly: null}}}}
    - {spec: {devices: {requests: {firstAvailable: [{name: a, deviceClassName: a}]}}}}
  spec.devices.requests[0].exactly.deviceClassName:
    - {spec: {devices: {requests: {exactly: {deviceClassName: A}}}}}
  spec.devices.requests[0].exactly.count:
    - {spec: {devices: {requests: {exactly: {allocationMode: All, count: 1}}}}}
    - {spec: {devices: {requests: {exactly: {count: -1}}}}}
  spec.devices.requests[0].exactly.allocationMode:
    - {spec: {devices: {requests: {exactly: {allocationMode: Some}}}}}
  spec.devices.requests[0].exactly.tolerations[0].operator:
    - {spec: {devices: {requests: {exactly: {tolerations: [{operator: x}], capacity: {requests: {a b: 1}}}}}}}
  spec.devices.requests[0].firstAvailable[1].name:
    - {spec: {devices: {requests: {exactly: null, firstAvailable: [{name: a, deviceClassName: a}, {name: a, deviceClassName: a}]}}}}
  spec.devices.constraints[0].matchAttribute:
    - {spec: {devices: {constraints: [{}]}}}
    - {spec: {devices: {constraints: [{matchAttribute: a}]}}}
    - {spec: {devices: {constraints: [{matchAttribute: a/b-c}]}}}
  spec.devices.constraints[0].requests[0]:
    - {spec: {devices: {constraints: [{matchAttribute: a/b, requests: [b]}]}}}
    - {spec: {devices: {constraints: [{matchAttribute: a/b, requests: [a/b]}]}}}
  spec.devices.constraints[0].requests[1]:
    - {spec: {devices: {constraints: [{matchAttribute: a/b, requests: [a, a]}]}}}
  spec.devices.config[0].opaque:
    - {spec: {devices: {config: [{requests: [a]}]}}}
---
base: {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate}
since: 34
accepted:
  - {spec: null}
refused:
  spec.metadata.labels.a:
    - {spec: {metadata: {labels: {a: b c}}}}
  spec.metadata.name:
    - {spec: {metadata: {name: a}}}
---
base: {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, spec: {driver: a, nodeName: a, pool: {name: a, resourceSliceCount: 1}}}
since: 34
accepted:
  - {spec: {}}
---
base: {apiVersion: authentication.k8s.io/v1, kind: TokenReview, metadata: null, spec: {token: a}}
accepted:
  - {spec: {}}
---
base: {apiVersion: authorization.k8s.io/v1, kind: SelfSubjectRulesReview, metadata: null, spec: {namespace: a}}
accepted:
  - {spec: {}}
---
base: {apiVersion: resource.k8s.io/v1, kind: DeviceClass, spec: {selectors: [{cel: {expression: "true"}}]}}
since: 34
accepted:
  - {spec: {selectors: {cel: {expression: "device.attributes['a.b'].healthy"}}}}
  - {spec: {selectors: {cel: {expression: "device.capacity['a.b'].memory.compareTo(quantity('1Gi')) >= 0"}}}}
  - {spec: {selectors: {cel: {expression: "device.attributes['a.b'].v.isGreaterThan(semver('1.0.0'))"}}}}
  - {spec: {selectors: {cel: {expression: "device.attributes['a.b'].?v.orValue('') in ['a', 'b']"}}}}
  - {spec: {selectors: {cel: {expression: "cel.bind(a, device.attributes['a.b'], a.x && a.y)"}}}}
refused:
  spec.selectors[0].cel.expression:
    - {spec: {selectors: {cel: {expression: "driver == 'a'"}}}}
    - {spec: {selectors: {cel: {expression: "1"}}}}
---
base: {apiVersion: coordination.k8s.io/v1, kind: Lease}
accepted:
  - {spec: {renewTime: "2030-01-02T3:04:06.000000Z"}}
  - {spec: {renewTime: "2030-01-02T03:04:06,000000+01:00"}}
  - {metadata: {creationTimestamp: "2030-01-02T3:04:06Z"}}
  - {metadata: {creationTimestamp: "2030-01-02T03:04:06+24:60"}}
refused:
  spec.renewTime:
    - {spec: {renewTime: "2030-01-02T03:04:06.000Z"}}
    - {spec: {renewTime: "2030-01-02T03:04:06.0000000Z"}}
  metadata.creationTimestamp:
    - {metadata: {creationTimestamp: "2030-01-02T03:4:06Z"}}
---
base: {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, spec: {paramKind: {apiVersion: v1, kind: ConfigMap}, matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [a]}]}, validations: [{expression: "true"}]}}
accepted:
  - {spec: {variables: [{name: a, expression: "object.spec.containers + object.spec.?initContainers.orValue([])"}], validations: {expression: "variables.a == 1"}}}
  - {spec: {validations: {messageExpression: "request.namespace"}}}
  - {spec: {validations: {expression: "request.namespace != 'kube-system'"}}}
  - {spec: {variables: [{name: a, expression: "object.a + object.b"}], validations: {expression: "variables.a.hasValue()"}}}
  - {spec: {variables: [{name: a, expression: "-object.a"}], validations: {expression: "variables.a == 1"}}}
  - {spec: {validations: {expression: "object.a.matches(params.data.a)"}}}
  - {spec: {variables: [{name: a, expression: "object.a.asInteger()"}], validations: {expression: "variables.a == 1"}}}
  - {spec: {variables: [{name: a, expression: "object.a.filter(x, x.b)[0]"}], validations: {expression: "variables.a.b == 1"}}}
  - {spec: {variables: [{name: a, expression: "optional.none()"}], validations: {expression: "variables.a[0] == 'a'"}}}
  - {spec: {auditAnnotations: [{key: a, valueExpression: "strings.quote(object.a)"}]}}
  - {spec: {variables: [{name: a, expression: "null"}], validations: {expression: "variables.a[0] == 'a'"}}}
refused:
  spec.validations[0].expression:
    - {spec: {variables: [{name: a, expression: "object.metadata.labels[?'a'].orValue('')"}], validations: {expression: "variables.a"}}}
    - {spec: {validations: {expression: "request.namespace"}}}
    - {spec: {variables: [{name: a, expression: "request.userInfo.extra[?'a'][?0].orValue('')"}], validations: {expression: "variables.a.b == 1"}}}
    - {spec: {variables: [{name: a, expression: "request.subResource == ''"}], validations: {expression: "size(variables.a) > 0"}}}
    - {spec: {variables: [{name: a, expression: "namespaceObject.metadata.labels['a']"}], validations: {expression: "variables.a[0] == 'a'"}}}
    - {spec: {variables: [{name: a, expression: "namespaceObject != null && 'a' in namespaceObject.metadata.labels"}], validations: {expression: "variables.a == null"}}}
    - {spec: {variables: [{name: a, expression: "object.a.split('/')[0]"}], validations: {expression: "variables.a"}}}
    - {spec: {variables: [{name: a, expression: "object.a.contains('a')"}], validations: {expression: "variables.a.b == 1"}}}
    - {spec: {variables: [{name: a, expression: "object.a.isSorted()"}], validations: {expression: "size(variables.a) > 0"}}}
    - {spec: {variables: [{name: a, expression: "'%s %s'.format([object.a, request.name])"}], validations: {expression: "variables.a == null"}}}
    - {spec: {variables: [{name: a, expression: "quantity(object.a).isLessThan(quantity('1Gi'))"}], validations: {expression: "variables.a.hasValue()"}}}
    - {$minors: [30, 31, 32], spec: {validations: {expression: "object.a.all(k, v, v == k)"}}}
    - {spec: {variables: [{name: a, expression: "type(object.a) == string"}], validations: {expression: "size(variables.a) > 0"}}}
    - {spec: {variables: [{name: a, expression: "object.?a.or(object.?b).hasValue()"}], validations: {expression: "variables.a == null"}}}
    - {spec: {variables: [{name: a, expression: "object.a || true"}], validations: {expression: "variables.a.hasValue()"}}}
    - {spec: {variables: [{name: a, expression: "[]"}], validations: {expression: "variables.a"}}}
    - {spec: {validations: {expression: "1u"}}}
  spec.validations[0].messageExpression:
    - {spec: {validations: {messageExpression: "request.kind == request.requestKind"}}}
    - {spec: {validations: {messageExpression: "object.a.reverse()"}}}
    - {spec: {validations: {messageExpression: "dyn(true)"}}}
  spec.auditAnnotations[0].valueExpression:
    - {spec: {auditAnnotations: [{key: a, valueExpression: "oldObject == null ? null : 'a'"}]}}
    - {spec: {auditAnnotations: [{key: a, valueExpression: "{'a': object.a, 'b': 1}"}]}}
  spec.variables[0].expression:
    - {$minors: [30, 31, 32], spec: {variables: [{name: a, expression: "object.a.first()"}], validations: {expression: "variables.a[0] == 'a'"}}}
