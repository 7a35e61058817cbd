# expect: error fail.yaml:4 set systemReservedCgroup
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
enforceNodeAllocatable: [pods, system-reserved]
