apiVersion: v1
kind: ResourceQuota
metadata: {name: team}
spec:
  hard:
    requests.cpu: "40"
    limits.memory: 64Gi
    requests.storage: 1Ti
    hugepages-2Mi: 1Gi
    services: "100"
    count/deployments.apps: "100"
    requests.example.com/gpu: "4"
    example.com/dongle: "4"
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: scoped}
spec:
  hard: {pods: "10", cpu: "4"}
  scopes: [NotBestEffort, Terminating]
  scopeSelector:
    matchExpressions:
      - {scopeName: PriorityClass, operator: In, values: [high]}
      - {scopeName: NotTerminating, operator: Exists}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: fast-volumes}
spec:
  hard: {persistentvolumeclaims: "5"}
  scopeSelector:
    matchExpressions: [{scopeName: VolumeAttributesClass, operator: In, values: [gold]}]
---
apiVersion: v1
kind: LimitRange
metadata: {name: team}
spec:
  limits:
    - type: Container
      min: {cpu: 100m, memory: 1Mi}
      defaultRequest: {cpu: 200m, example.com/gpu: "1", hugepages-2Mi: 2Mi}
      default: {cpu: 500m, example.com/gpu: "1"}
      max: {cpu: "2", memory: 1Gi, hugepages-2Mi: 2Mi}
      maxLimitRequestRatio: {cpu: "4"}
    - type: Pod
      min: {cpu: 100m}
      max: {cpu: "4", ephemeral-storage: 1Gi}
      maxLimitRequestRatio: {cpu: "40"}
    - type: PersistentVolumeClaim
      min: {storage: 1Gi}
      max: {storage: 1Ti}
    - type: example.com/image
      default: {storage: 1Gi}
