# expect: error fail.yaml:8 add nodefs.available=1m
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata: {name: shop}
spec:
  kubernetesVersion: 1.34.1
  kubelet:
    evictionSoft: memory.available<1Gi,nodefs.available<20%
    evictionSoftGracePeriod: memory.available=30s
