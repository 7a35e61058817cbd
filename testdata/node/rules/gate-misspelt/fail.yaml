# expect: error fail.yaml:5 write NodeSwap
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
featureGates:
  nodeSwap: true
