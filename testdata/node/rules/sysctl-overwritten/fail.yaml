# expect: warning fail/etc/sysctl.d/60-node.conf:1 will overwrite it
# expect: warning fail/etc/sysctl.d/60-node.conf:2 will overwrite it
# expect: warning fail/etc/sysctl.d/60-node.conf:3 will overwrite it
# expect: warning fail/etc/sysctl.d/60-node.conf:4 will overwrite it
# expect: warning fail/etc/sysctl.d/60-node.conf:5 will overwrite it
# expect: warning fail/etc/sysctl.d/60-node.conf:6 will overwrite it
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
