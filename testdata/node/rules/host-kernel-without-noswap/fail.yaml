# expect: warning fail/proc/sys/kernel/osrelease:1 Linux 6.3 lacks
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
memorySwap:
  swapBehavior: LimitedSwap
