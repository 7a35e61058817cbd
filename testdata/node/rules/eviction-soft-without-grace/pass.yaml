apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
evictionSoft:
  memory.available: 1Gi
  nodefs.available: 0%
evictionSoftGracePeriod:
  memory.available: 1m30s
