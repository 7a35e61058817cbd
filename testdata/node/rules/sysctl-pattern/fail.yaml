# expect: warning fail/etc/sysctl.d/60-node.conf:1 kernel.keys.root_maxkeys is 25000000
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
