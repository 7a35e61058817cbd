# expect: warning fail/etc/fstab:1 the next boot turns it on
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
