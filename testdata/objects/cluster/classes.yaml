apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: important}
value: 1000
globalDefault: false
preemptionPolicy: Never
description: For the shop's front end.
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandboxed}
handler: runsc
overhead:
  podFixed: {cpu: 250m, memory: 120Mi, hugepages-2Mi: 2Mi, example.com/gpu: "1"}
scheduling:
  nodeSelector: {example.com/sandbox: "true"}
  tolerations:
    - {key: example.com/sandbox, operator: Equal, value: "true", effect: NoSchedule}
    - {key: draining, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: leader}
spec:
  holderIdentity: shop-0
  leaseDurationSeconds: 15
  leaseTransitions: 2
  acquireTime: "2030-01-02T03:04:05.000000Z"
  renewTime: "2030-01-02T03:04:06.000000Z"
---
apiVersion: v1
kind: Node
metadata: {name: node-1.example.com}
spec:
  podCIDRs: [10.1.0.0/24, "2001:db8:1::/64"]
  unschedulable: true
  taints: [{key: example.com/sandbox, value: "true", effect: NoSchedule}]
