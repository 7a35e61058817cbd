apiVersion: kops.k8s.io/v1alpha3
kind: Cluster
metadata:
  name: example.test
spec:
  kubernetesVersion: 1.34.1
  controlPlaneKubelet:
    maxPods: 50
