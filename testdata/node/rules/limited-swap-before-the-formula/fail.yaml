# flags: --kubernetes-version 1.27
# expect: note fail.yaml:7 before 1.28
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
memorySwap:
  swapBehavior: LimitedSwap
featureGates:
  NodeSwap: true
