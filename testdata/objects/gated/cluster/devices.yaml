apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: extended.example.com}
spec: {extendedResourceName: example.com/gpu}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: shares}
spec:
  devices:
    requests:
      - name: link
        exactly:
          deviceClassName: nic.example.com
          capacity:
            requests: {bandwidth: 2G}
          tolerations: [{key: example.com/worn, effect: NoExecute, tolerationSeconds: 60}, {operator: Exists}]
    constraints:
      - {requests: [link], distinctAttribute: example.com/port}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: partitions}
spec:
  driver: gpu.example.com
  pool: {name: rack-1, generation: 1, resourceSliceCount: 1}
  perDeviceNodeSelection: true
  sharedCounters:
    - name: card
      counters: {memory: {value: 16Gi}, cores: {value: "8"}}
  devices:
    - name: half
      nodeName: node-1
      consumesCounters:
        - counterSet: card
          counters: {memory: {value: 8Gi}}
      taints: [{key: example.com/worn, value: "true", effect: NoSchedule}]
    - name: remote
      allNodes: true
      bindsToNode: true
      bindingConditions: [example.com/attached]
      bindingFailureConditions: [example.com/failed]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: shared}
spec:
  driver: nic.example.com
  pool: {name: node-1, generation: 1, resourceSliceCount: 1}
  nodeName: node-1
  devices:
    - name: eth1
      allowMultipleAllocations: true
      capacity:
        bandwidth:
          value: 10G
          requestPolicy:
            default: 2G
            validRange: {min: 1G, max: 8G, step: 1G}
        queues:
          value: "8"
          requestPolicy: {default: "2", validValues: ["1", "2", "4"]}
