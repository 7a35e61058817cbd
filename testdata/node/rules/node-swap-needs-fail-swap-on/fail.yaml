# flags: --node-memory 16Gi --node-swap 4Gi
# expect: error fail.yaml:5 --node-swap says that the node has swap
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: true
memorySwap:
  swapBehavior: LimitedSwap
