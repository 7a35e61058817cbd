# flags: --kubernetes-version 1.29
# expect: warning fail.yaml:9 after an upgrade to 1.30
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
featureGates:
  NodeSwap: true
memorySwap:
  swapBehavior: UnlimitedSwap
