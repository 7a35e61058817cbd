# flags: --node-memory 16Gi --node-swap 4Gi
# expect: warning fail.yaml:10 threshold of 1%
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
memorySwap:
  swapBehavior: LimitedSwap
mergeDefaultEvictionSettings: true
evictionHard:
  memory.available: 1%
