apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata: {name: shop}
spec:
  kubernetesVersion: 1.34.1
  kubelet:
    enforceNodeAllocatable: pods,kube-reserved,system-reserved
    kubeReservedCgroup: /runtime.slice
    systemReservedCgroup: /system.slice
