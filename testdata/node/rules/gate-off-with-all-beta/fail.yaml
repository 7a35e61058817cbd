# flags: --kubernetes-version 1.32
# expect: error fail.yaml:7 needs the NodeSwap gate
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
memorySwap:
  swapBehavior: LimitedSwap
featureGates:
  AllBeta: false
