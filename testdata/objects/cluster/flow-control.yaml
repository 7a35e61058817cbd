apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: robots}
spec:
  matchingPrecedence: 900
  priorityLevelConfiguration: {name: robots}
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects:
        - {kind: ServiceAccount, serviceAccount: {name: robot, namespace: shop}}
        - {kind: User, user: {name: ada}}
        - {kind: Group, group: {name: robots}}
      resourceRules:
        - {verbs: [get, list], apiGroups: ["", apps], resources: [pods, deployments], namespaces: [shop, web]}
        - {verbs: ["*"], apiGroups: ["*"], resources: ["*"], clusterScope: true}
      nonResourceRules:
        - {verbs: [get], nonResourceURLs: [/healthz, /metrics/*]}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: robots}
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 10
    lendablePercent: 50
    borrowingLimitPercent: 200
    limitResponse:
      type: Queue
      queuing: {queues: 64, handSize: 6, queueLengthLimit: 50}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: impatient}
spec:
  type: Limited
  limited:
    limitResponse: {type: Reject}
