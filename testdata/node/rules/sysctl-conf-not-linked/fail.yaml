# expect: note fail/etc/sysctl.conf:1 sysctl --system does
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
