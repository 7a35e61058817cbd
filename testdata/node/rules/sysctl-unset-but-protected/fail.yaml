# expect: warning fail.yaml:4 no file sets kernel.panic,
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
protectKernelDefaults: true
