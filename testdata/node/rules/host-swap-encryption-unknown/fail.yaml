# expect: note fail/proc/swaps:2 not checked: whether the swap on "/swapfile" is encrypted
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
memorySwap:
  swapBehavior: LimitedSwap
