# expect: error fail.yaml:2 dev-zram0.swap:2
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
