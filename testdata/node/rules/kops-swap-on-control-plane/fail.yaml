# expect: warning fail.yaml:10 control-plane node
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: example.test
spec:
  kubernetesVersion: 1.34.1
  masterKubelet:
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
