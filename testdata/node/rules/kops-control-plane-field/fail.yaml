# expect: error fail.yaml:8 the field is controlPlaneKubelet
apiVersion: kops.k8s.io/v1alpha3
kind: Cluster
metadata:
  name: example.test
spec:
  kubernetesVersion: 1.34.1
  masterKubelet:
    maxPods: 50
