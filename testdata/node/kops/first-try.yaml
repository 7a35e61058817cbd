apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: batch
  labels:
    kops.k8s.io/cluster: shop.example.test
spec:
  role: Node
  kubelet:
    memorySwapConfiguration:
      swapBehavior: LimitedSwap
  sysctlParameters:
    - vm.overcommit_memory=0
