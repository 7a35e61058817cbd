apiVersion: v1
kind: PersistentVolume
metadata:
  name: recycled
  annotations: {volume.beta.kubernetes.io/storage-class: slow, volume.beta.kubernetes.io/mount-options: ro}
spec:
  capacity: {storage: 100m}
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Recycle
  cephfs: {monitors: [monitor]}
  nodeAffinity:
    required: {nodeSelectorTerms: [{matchExpressions: [{key: beta.kubernetes.io/os, operator: Exists}]}]}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: flocker}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], flocker: {datasetName: data}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, annotations: {volume.beta.kubernetes.io/storage-class: slow}}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 100m}, limits: {storage: 1.1Ki}}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: zoned}
provisioner: example.com/disk
allowedTopologies: [{matchLabelExpressions: [{key: failure-domain.beta.kubernetes.io/zone, values: [a]}]}]
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: zoned}
storageClassName: zoned
capacity: 100m
nodeTopology:
  matchLabels: {beta.kubernetes.io/os: linux}
  matchExpressions: [{key: failure-domain.beta.kubernetes.io/region, operator: Exists}]
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: placed}
handler: runc
overhead: {podFixed: {memory: 100m}}
scheduling: {nodeSelector: {beta.kubernetes.io/os: linux, beta.kubernetes.io/arch: amd64}}
---
apiVersion: v1
kind: Node
metadata: {name: old}
spec:
  externalID: old
  podCIDRs: [10.0.0.1/24, "2001:DB8::/64"]
  configSource: {configMap: {namespace: default, name: kubelet, kubeletConfigKey: config}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: strict, annotations: {kubernetes.io/enforce-mountable-secrets: "true"}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: tiny}
spec: {hard: {requests.memory: 512m, limits.memory: 100m}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: tiny, namespace: kube-public}
spec: {limits: [{type: PersistentVolumeClaim, min: {storage: 100m}}]}
---
apiVersion: v1
kind: Secret
metadata: {name: placeholder}
type: kubernetes.io/tls
stringData: {tls.crt: "", tls.key: ""}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: owned
  ownerReferences:
  - &owner {apiVersion: v1, kind: ConfigMap, name: owner, uid: "1"}
  - {apiVersion: v1, kind: ConfigMap, name: owner, uid: "1", controller: false}
  - *owner
  - *owner
---
apiVersion: warnings.example.com/v1
kind: Gadget
metadata: {name: current, finalizers: [cleanup, cleanup, cleanup.example.com, example.com/cleanup, orphan]}
---
apiVersion: warnings.example.com/v1beta1
kind: Gadget
metadata: {name: explained}
---
apiVersion: warnings.example.com/v1alpha1
kind: Gadget
metadata: {name: unexplained}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: forms.warnings.example.com}
spec:
  group: warnings.example.com
  scope: Namespaced
  names: {kind: Form, plural: forms}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          site: {type: string, format: url}
          mirror: {type: string, format: url}
          since: {type: string, format: date-time}
          host: {type: string, format: k8s-short-name}
          domain: {type: string, format: k8slongname}
          count: {type: integer, format: int32}
          size: {type: integer, format: uint8}
          port: {x-kubernetes-int-or-string: true, format: port}
          colours: {type: array, items: {type: string, format: colour}}
          versions: {type: object, additionalProperties: {type: string, format: semver}}
          either: {type: string, anyOf: [{format: ipv4}, {format: socket}]}
