# expect: warning fail/usr/lib/modules/5.15.0-91 Linux 5.15 lacks
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
memorySwap:
  swapBehavior: LimitedSwap
