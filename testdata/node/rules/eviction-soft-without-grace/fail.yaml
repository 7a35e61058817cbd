# expect: error fail.yaml:5 has no grace period
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
evictionSoft:
  memory.available: 1Gi
  nodefs.available: 0%
