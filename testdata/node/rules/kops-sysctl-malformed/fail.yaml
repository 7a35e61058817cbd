# expect: error fail.yaml:10 kops will refuse
# expect: error fail.yaml:11 kops will refuse
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: example.test
spec:
  kubernetesVersion: 1.34.1
  sysctlParameters:
    - vm.swappiness 60
    - vm.page-cluster: 0
