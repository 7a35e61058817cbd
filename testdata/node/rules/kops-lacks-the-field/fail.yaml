# expect: error fail.yaml:9 kops has no such field
# expect: error fail.yaml:10 kops has no such field
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata: {name: shop}
spec:
  kubernetesVersion: 1.34.1
  kubelet:
    failCgroupV1: false
    reservedSystemCPUs: 0-1
    systemReservedCgroup: /system.slice
