# expect: error fail.yaml:9 neither a quantity
# expect: error fail.yaml:10 did you mean nodefs.available?
# expect: error fail.yaml:11 neither a quantity
# expect: error fail.yaml:12 neither a quantity
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
mergeDefaultEvictionSettings: true
evictionHard:
  memory.available: 100MB
  nodefs.availabel: 10%
  imagefs.available: 150%
  pid.available: "0"
