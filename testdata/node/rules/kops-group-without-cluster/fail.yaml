# expect: note fail.yaml:2 not checked: what this group inherits
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: nodes
  labels:
    kops.k8s.io/cluster: example.test
spec:
  role: Node
