# expect: warning fail/etc/systemd/system/system.slice.d/90-undo.conf:2 system daemons may swap
# expect: warning fail/etc/systemd/system/system.slice.d no I/O priority
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
memorySwap:
  swapBehavior: LimitedSwap
