# expect: error fail.yaml:2 swap is on, as listed
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
