# flags: --kubernetes-version 1.29
# expect: error fail.yaml:8 NoSwap exists only from 1.30
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
featureGates:
  NodeSwap: true
memorySwap:
  swapBehavior: NoSwap
