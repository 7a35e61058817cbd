# expect: error fail.yaml:10 kernel.panic is 5
# expect: warning fail.yaml:21 will have no effect
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: example.test
spec:
  kubernetesVersion: 1.34.1
  sysctlParameters:
    - kernel.panic=5
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: nodes
  labels:
    kops.k8s.io/cluster: example.test
spec:
  role: Node
  sysctlParameters:
    - kernel.panic=10
