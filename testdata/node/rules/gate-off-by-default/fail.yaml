# flags: --kubernetes-version 1.29
# expect: error fail.yaml:7 off by default before 1.30
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
memorySwap:
  swapBehavior: LimitedSwap
