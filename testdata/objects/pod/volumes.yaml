apiVersion: v1
kind: Pod
metadata:
  name: mounted
spec:
  serviceAccountName: robot
  containers:
    - name: web
      image: web:1
      securityContext: {privileged: true}
      volumeMounts:
        - {name: cache, mountPath: /cache, subPath: web}
        - {name: host, mountPath: /host, mountPropagation: Bidirectional}
        - {name: settings, mountPath: /etc/web, readOnly: true, recursiveReadOnly: Enabled, subPathExpr: $(APP)}
      volumeDevices: [{name: disk, devicePath: /dev/disk}, {name: scratch, devicePath: /dev/scratch}]
  volumes:
    - {name: cache, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
    - {name: host, hostPath: {path: /var/log, type: Directory}}
    - {name: disk, persistentVolumeClaim: {claimName: disk, readOnly: true}}
    - name: scratch
      ephemeral:
        volumeClaimTemplate:
          metadata: {labels: {app: shop}, annotations: {note: scratch}}
          spec: {accessModes: [ReadWriteOnce], volumeMode: Block, resources: {requests: {storage: 1Gi}}}
    - name: settings
      configMap: {name: settings, defaultMode: 420, optional: true, items: [{key: a, path: a.conf, mode: 256}]}
    - {name: access, secret: {secretName: access, defaultMode: 256, optional: true, items: [{key: a, path: a/b}]}}
    - name: about
      downwardAPI:
        defaultMode: 420
        items:
          - {path: labels, fieldRef: {fieldPath: metadata.labels}, mode: 256}
          - {path: cpu, resourceFieldRef: {containerName: web, resource: limits.cpu, divisor: 1m}}
    - name: all
      projected:
        defaultMode: 420
        sources:
          - secret: {name: access, items: [{key: a, path: secret}]}
          - configMap: {name: settings, items: [{key: a, path: settings}]}
          - downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}
          - serviceAccountToken: {path: token, audience: api, expirationSeconds: 3600}
          - clusterTrustBundle: {name: roots, path: roots}
    - {name: driver, csi: {driver: csi.example.com, fsType: ext4, nodePublishSecretRef: {name: access}}}
    - {name: bare}
---
apiVersion: v1
kind: PodTemplate
metadata:
  name: attached
template:
  spec:
    containers: [{name: web, image: web:1}]
    volumes:
      - {name: aws, awsElasticBlockStore: {volumeID: vol-1, partition: 1}}
      - {name: azure-disk, azureDisk: {diskName: a, diskURI: "https://a.example/a.vhd", cachingMode: None}}
      - {name: azure-managed, azureDisk: {diskName: a, diskURI: /subscriptions/a, kind: Managed}}
      - {name: azure-file, azureFile: {secretName: access, shareName: share}}
      - {name: ceph, cephfs: {monitors: ["10.0.0.1:6789"], path: /a, secretRef: {name: access}}}
      - {name: cinder, cinder: {volumeID: a, secretRef: {name: access}}}
      - {name: fc-target, fc: {targetWWNs: [500a], lun: 2}}
      - {name: fc-id, fc: {wwids: [3600a]}}
      - {name: flex, flexVolume: {driver: example.com/lvm, options: {size: 1Gi}}}
      - {name: flocker, flocker: {datasetName: a}}
      - {name: gce, gcePersistentDisk: {pdName: a, partition: 1}}
      - {name: git, gitRepo: {repository: "https://a.example/a.git", directory: src, revision: main}}
      - {name: gluster, glusterfs: {endpoints: gluster, path: a}}
      - name: iscsi
        iscsi:
          targetPortal: 10.0.0.1:3260
          iqn: iqn.2001-04.com.example:disk
          initiatorName: eui.0123456789abcdef
          lun: 0
          chapAuthSession: true
          secretRef: {name: access}
      - {name: nfs, nfs: {server: nfs.example.com, path: /export}}
      - {name: photon, photonPersistentDisk: {pdID: a}}
      - {name: portworx, portworxVolume: {volumeID: a}}
      - {name: quobyte, quobyte: {registry: "a.example:7861,b.example:7861", volume: a, tenant: a}}
      - {name: rbd, rbd: {monitors: ["10.0.0.1:6789"], image: a}}
      - {name: scale, scaleIO: {gateway: "https://a.example", system: a, volumeName: a, secretRef: {name: access}}}
      - {name: storageos, storageos: {volumeName: a, volumeNamespace: shop, secretRef: {name: access}}}
      - {name: vsphere, vsphereVolume: {volumePath: a.vmdk}}
