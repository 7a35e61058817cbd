# expect: error fail.yaml:4 set kubeReservedCgroup
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
enforceNodeAllocatable: [pods, kube-reserved]
