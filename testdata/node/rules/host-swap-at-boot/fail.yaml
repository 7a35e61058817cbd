# expect: error fail.yaml:2 swap is turned on at boot
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
