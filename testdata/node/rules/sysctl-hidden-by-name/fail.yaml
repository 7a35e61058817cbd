# expect: warning fail/usr/lib/sysctl.d/50-vendor.conf:1 kernel.panic is 0
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
