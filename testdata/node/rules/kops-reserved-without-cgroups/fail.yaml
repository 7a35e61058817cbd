# expect: error fail.yaml:9 set kubeReservedCgroup
# expect: error fail.yaml:9 set systemReservedCgroup
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata: {name: shop}
spec:
  kubernetesVersion: 1.34.1
  kubelet:
    enforceNodeAllocatable: pods,kube-reserved,system-reserved
