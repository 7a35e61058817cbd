# expect: error fail/etc/sysctl.d/60-node.conf:1 will not start
# expect: error fail/etc/sysctl.d/60-node.conf:2 will not start
# expect: error fail/etc/sysctl.d/60-node.conf:3 will not start
# expect: error fail/etc/sysctl.d/60-node.conf:4 will not start
# expect: error fail/etc/sysctl.d/60-node.conf:5 will not start
# expect: error fail/etc/sysctl.d/60-node.conf:6 will not start
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
protectKernelDefaults: true
