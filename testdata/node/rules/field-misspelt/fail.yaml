# expect: error fail.yaml:6 the field is failSwapOn
# expect: error fail.yaml:7 the field is memorySwap.swapBehavior
# expect: error fail.yaml:9 the field is swapBehavior
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapon: false
memorySwapBehavior: LimitedSwap
memorySwap:
  swapBehaviour: LimitedSwap
