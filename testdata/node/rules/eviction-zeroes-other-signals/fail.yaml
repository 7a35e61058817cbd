# expect: warning fail.yaml:4 nodefs.available, nodefs.inodesFree, imagefs.available
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
evictionHard:
  memory.available: 200Mi
