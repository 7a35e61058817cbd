# expect: error fail/proc/sys/kernel/panic:1 in the running kernel kernel.panic is 0
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
protectKernelDefaults: true
