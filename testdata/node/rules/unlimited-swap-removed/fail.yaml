# flags: --kubernetes-version 1.30
# expect: error fail.yaml:7 UnlimitedSwap was removed in 1.30
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
memorySwap:
  swapBehavior: UnlimitedSwap
