# expect: error fail.yaml:19 is not a threshold
# expect: warning fail.yaml:19 replaces all the defaults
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
    evictionHard: memory.available<200Mi,nodefs.available=5%
