# expect: error fail/proc/meminfo:1 not a number of kB
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
