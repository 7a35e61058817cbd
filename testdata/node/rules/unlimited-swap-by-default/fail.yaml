# flags: --kubernetes-version 1.28
# expect: warning fail.yaml:5 means UnlimitedSwap
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
featureGates:
  NodeSwap: true
