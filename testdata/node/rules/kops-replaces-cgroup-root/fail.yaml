# expect: warning fail.yaml:10 kops will replace this
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: example.test
spec:
  kubernetesVersion: 1.34.1
  kubelet:
    systemReservedCgroup: /system.slice
    cgroupRoot: /system.slice
