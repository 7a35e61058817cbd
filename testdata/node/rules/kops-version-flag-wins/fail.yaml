# flags: --kubernetes-version 1.34
# expect: error fail.yaml:11 cannot be turned off
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: example.test
spec:
  kubernetesVersion: 1.33.0
  kubelet:
    featureGates:
      NodeSwap: "false"
