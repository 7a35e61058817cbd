# expect: error fail.yaml:2 cannot load this version
apiVersion: kubelet.config.k8s.io/v1
kind: KubeletConfiguration
