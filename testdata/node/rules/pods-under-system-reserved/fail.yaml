# expect: warning fail.yaml:8 inside the system-reserved cgroup
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
memorySwap:
  swapBehavior: LimitedSwap
systemReservedCgroup: /system.slice
cgroupRoot: /system.slice/pods/
