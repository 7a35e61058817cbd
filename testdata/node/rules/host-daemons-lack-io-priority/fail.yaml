# expect: warning fail/sys/fs/cgroup/system.slice/io.latency:1 no I/O priority
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
memorySwap:
  swapBehavior: LimitedSwap
