apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
evictionSoftGracePeriod:
  memory.available: 30s
