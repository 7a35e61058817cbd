# expect: error fail.yaml:7 is not a Kubernetes version
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: example.test
spec:
  kubernetesVersion: latest
