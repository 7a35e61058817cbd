# expect: error fail/etc/sysctl.d/60-node.conf:2 not an assignment
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
