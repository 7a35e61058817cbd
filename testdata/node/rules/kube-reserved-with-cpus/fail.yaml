# expect: error fail.yaml:4 rules out reservedSystemCPUs
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
kubeReservedCgroup: /runtime.slice
reservedSystemCPUs: 0-1
