# flags: --kubernetes-version 1.34
# expect: error fail.yaml:6 cannot be turned off
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
featureGates:
  NodeSwap: false
