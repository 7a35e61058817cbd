# expect: warning fail.yaml:9 evicted before the kernel swaps
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
memorySwap:
  swapBehavior: LimitedSwap
mergeDefaultEvictionSettings: true
evictionHard:
  memory.available: 66Mi
