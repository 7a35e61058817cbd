# expect: warning fail/sys/fs/cgroup/system.slice/memory.swap.max:1 system daemons may swap
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
memorySwap:
  swapBehavior: LimitedSwap
