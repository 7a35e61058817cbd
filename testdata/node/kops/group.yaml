apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: batch
  labels:
    kops.k8s.io/cluster: shop.example.test
spec:
  role: Node
  kubelet:
    failSwapOn: false
    memorySwapBehavior: LimitedSwap
  sysctlParameters:
    - vm.min_free_kbytes=131072
