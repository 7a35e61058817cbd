# expect: note fail/proc/swaps not checked: whether swap is on
# expect: note fail/sys/fs/cgroup not checked: the cgroup version
# expect: note fail/proc/sys/kernel/osrelease not checked: whether the kernel
# expect: note fail/sys/fs/cgroup/system.slice/memory.swap.max not checked: whether system daemons may swap
# expect: note fail/sys/fs/cgroup/system.slice/io.latency not checked: whether system daemons have
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
memorySwap:
  swapBehavior: LimitedSwap
