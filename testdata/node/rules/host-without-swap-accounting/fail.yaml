# expect: warning fail/sys/fs/cgroup/system.slice do not account for swap
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
memorySwap:
  swapBehavior: LimitedSwap
