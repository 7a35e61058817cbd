# expect: warning fail.yaml:4 inside the system-reserved cgroup
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
systemReservedCgroup: /
