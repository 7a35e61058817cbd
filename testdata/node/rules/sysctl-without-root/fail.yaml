# expect: note fail.yaml:4 not checked: whether the host has the six
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
protectKernelDefaults: true
