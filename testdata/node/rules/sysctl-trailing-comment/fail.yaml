# expect: warning fail/etc/sysctl.d/60-node.conf:1 part of the value
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
