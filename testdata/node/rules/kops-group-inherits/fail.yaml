# expect: error fail.yaml:10 removed in 1.30; this concerns the groups a, c
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: example.test
spec:
  kubernetesVersion: 1.34.1
  kubelet:
    failSwapOn: false
    memorySwapBehavior: UnlimitedSwap
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: a
  labels:
    kops.k8s.io/cluster: example.test
spec:
  role: Node
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: b
  labels:
    kops.k8s.io/cluster: example.test
spec:
  role: Node
  kubelet:
    failSwapOn: false
    memorySwapBehavior: LimitedSwap
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: c
  labels:
    kops.k8s.io/cluster: example.test
spec:
  role: Node
