# expect: error fail.yaml:18 does not take from spec.kubelet
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: example.test
spec:
  kubernetesVersion: 1.34.1
  kubelet:
    failSwapOn: false
    memorySwapBehavior: LimitedSwap
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: control-plane
  labels:
    kops.k8s.io/cluster: example.test
spec:
  role: Master
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: nodes
  labels:
    kops.k8s.io/cluster: example.test
spec:
  role: Node
