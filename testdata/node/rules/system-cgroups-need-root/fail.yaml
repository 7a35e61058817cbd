# expect: error fail.yaml:4 needs cgroupRoot
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
systemCgroups: /system.slice
