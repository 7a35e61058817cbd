# expect: error fail.yaml:6 is not a swap behavior
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
memorySwap:
  swapBehavior: limitedSwap
