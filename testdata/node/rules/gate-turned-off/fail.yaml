# flags: --kubernetes-version 1.33
# expect: error fail.yaml:8 needs the NodeSwap gate
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
featureGates:
  NodeSwap: false
memorySwap:
  swapBehavior: NoSwap
