# expect: error fail.yaml:10 kops will refuse "NoSwap"
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: example.test
spec:
  kubernetesVersion: 1.34.1
  kubelet:
    failSwapOn: false
    memorySwapBehavior: NoSwap
