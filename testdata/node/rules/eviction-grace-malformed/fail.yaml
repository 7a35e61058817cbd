# expect: error fail.yaml:5 is not a duration
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
evictionSoftGracePeriod:
  memory.available: "30"
