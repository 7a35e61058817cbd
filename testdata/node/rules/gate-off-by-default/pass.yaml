# flags: --kubernetes-version 1.29
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
memorySwap:
  swapBehavior: LimitedSwap
featureGates:
  NodeSwap: true
