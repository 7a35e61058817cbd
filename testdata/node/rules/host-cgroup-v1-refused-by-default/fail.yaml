# flags: --kubernetes-version 1.35
# expect: error fail/etc/default/grub:1 from 1.35
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
