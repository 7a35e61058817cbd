apiVersion: v1
kind: PersistentVolume
metadata:
  name: driver
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Delete
  storageClassName: fast
  volumeAttributesClassName: gold
  volumeMode: Block
  mountOptions: [noatime]
  claimRef: {namespace: shop, name: data}
  csi:
    driver: csi.example.com
    volumeHandle: disk-1
    volumeAttributes: {tier: gold}
    controllerPublishSecretRef: {name: access, namespace: shop}
    controllerExpandSecretRef: {name: access, namespace: shop}
    nodeStageSecretRef: {name: access, namespace: shop}
    nodePublishSecretRef: {name: access, namespace: shop}
    nodeExpandSecretRef: {name: access, namespace: shop}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: local
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOncePod]
  local: {path: /mnt/disk, fsType: ext4}
  nodeAffinity:
    required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: host}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  persistentVolumeReclaimPolicy: Recycle
  hostPath: {path: /data, type: DirectoryOrCreate}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: nfs}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  nfs: {server: nfs.example.com, path: /export}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: azure-file}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  azureFile: {secretName: access, secretNamespace: shop, shareName: share}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: cinder}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  cinder: {volumeID: a, secretRef: {name: access, namespace: shop}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: gluster}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  glusterfs: {endpoints: gluster, endpointsNamespace: shop, path: a}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: iscsi}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  iscsi:
    targetPortal: 10.0.0.1:3260
    iqn: naa.0123456789abcdef0123456789abcdef
    initiatorName: iqn.2001-04.com.example:node
    lun: 1
    secretRef: {name: access, namespace: shop}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: storageos}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  storageos: {volumeName: a, secretRef: {name: access, namespace: shop}}
