apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: example.test
spec:
  kubernetesVersion: v1.29.6
  kubelet:
    featureGates:
      NodeSwap: "true"
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: nodes
  labels:
    kops.k8s.io/cluster: example.test
spec:
  role: Node
  kubelet:
    failSwapOn: false
    memorySwapBehavior: LimitedSwap
    featureGates:
      MemoryQoS: "false"
