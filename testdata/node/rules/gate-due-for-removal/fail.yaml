# flags: --kubernetes-version 1.37
# expect: warning fail.yaml:6 due for removal
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
featureGates:
  NodeSwap: true
