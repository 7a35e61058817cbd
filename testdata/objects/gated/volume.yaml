apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: borrowed
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  dataSourceRef: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: monday, namespace: backups}
