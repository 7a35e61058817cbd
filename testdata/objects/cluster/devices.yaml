apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu.example.com}
spec:
  selectors:
    - cel: {expression: device.driver == 'gpu.example.com'}
  config:
    - opaque: {driver: gpu.example.com, parameters: {sharing: none}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: gpus}
spec:
  devices:
    requests:
      - name: pair
        exactly:
          deviceClassName: gpu.example.com
          allocationMode: ExactCount
          count: 2
          tolerations: [{key: example.com/worn, operator: Equal, value: "true", effect: NoSchedule}]
      - name: spare
        firstAvailable:
          - {name: large, deviceClassName: gpu.example.com, allocationMode: All}
          - {name: small, deviceClassName: gpu.example.com}
    constraints:
      - {requests: [pair, spare/large], matchAttribute: example.com/numa}
    config:
      - {requests: [pair], opaque: {driver: gpu.example.com, parameters: {sharing: none}}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: gpu}
spec:
  metadata:
    labels: {app: shop}
  spec:
    devices:
      requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: gpus}
spec:
  driver: gpu.example.com
  pool: {name: zone-a/rack-1, generation: 1, resourceSliceCount: 2}
  nodeSelector:
    nodeSelectorTerms:
      - matchExpressions: [{key: rack, operator: In, values: ["1"]}]
  devices:
    - name: gpu-0
      attributes:
        model: {string: large}
        driverVersion: {version: 1.2.3-rc.1}
        example.com/numa: {int: 0}
        healthy: {bool: true}
      capacity:
        memory: {value: 16Gi}
    - name: gpu-1
