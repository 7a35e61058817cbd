apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: example.test
spec:
  kubernetesVersion: 1.34.1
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
    evictionHard: memory.available<200Mi,nodefs.available<5%,nodefs.inodesFree<5%,imagefs.available<10%,imagefs.inodesFree<5%
