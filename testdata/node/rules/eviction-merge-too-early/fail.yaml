# flags: --kubernetes-version 1.32
# expect: warning fail.yaml:5 works only from 1.33
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
evictionHard:
  memory.available: 200Mi
mergeDefaultEvictionSettings: true
