apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.example.com/ssd
parameters: {type: ssd, csi.storage.k8s.io/fstype: ext4}
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
mountOptions: [noatime]
allowedTopologies:
  - matchLabelExpressions:
      - {key: topology.kubernetes.io/zone, values: [north-a, north-b]}
      - {key: example.com/rack, values: [r1]}
  - matchLabelExpressions:
      - {key: topology.kubernetes.io/zone, values: [south-a]}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disk.example.com}
spec:
  attachRequired: true
  podInfoOnMount: true
  storageCapacity: true
  fsGroupPolicy: File
  requiresRepublish: true
  seLinuxMount: false
  nodeAllocatableUpdatePeriodSeconds: 60
  volumeLifecycleModes: [Persistent, Ephemeral]
  tokenRequests:
    - {audience: vault, expirationSeconds: 3600}
    - {audience: ""}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: gold}
driverName: disk.example.com
parameters: {iops: "5000"}
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: north}
storageClassName: fast
capacity: 1Ti
maximumVolumeSize: 100Gi
nodeTopology:
  matchLabels: {topology.kubernetes.io/zone: north-a}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-1}
spec:
  drivers:
    - name: disk.example.com
      nodeID: machine-1
      topologyKeys: [example.com/zone]
      allocatable: {count: 16}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: disk-on-node-1}
spec:
  attacher: disk.example.com
  nodeName: node-1
  source: {persistentVolumeName: disk}
