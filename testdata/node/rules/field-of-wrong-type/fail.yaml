# expect: error fail.yaml:5 without quotes
# expect: error fail.yaml:6 not a string
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: "false"
memorySwap: LimitedSwap
