apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
mergeDefaultEvictionSettings: true
evictionHard:
  memory.available: 100M
  nodefs.available: 7.5%
  imagefs.available: 100%
