# Objects that the server accepts with warnings, and some that stop just short of one.
apiVersion: v1
kind: Pod
metadata:
  name: web.example
  annotations:
    scheduler.alpha.kubernetes.io/critical-pod: ""
    security.alpha.kubernetes.io/sysctls: a=1
    security.alpha.kubernetes.io/unsafe-sysctls: a=1
    seccomp.security.alpha.kubernetes.io/pod: runtime/default
    container.seccomp.security.alpha.kubernetes.io/app: unconfined
    container.seccomp.security.alpha.kubernetes.io/setup: unconfined
    container.apparmor.security.beta.kubernetes.io/app: localhost/web
    container.apparmor.security.beta.kubernetes.io/setup: runtime/default
spec:
  terminationGracePeriodSeconds: -1
  securityContext: {appArmorProfile: {type: RuntimeDefault}}
  initContainers:
  - name: setup
    image: setup:1
    securityContext: {seccompProfile: {type: Unconfined}}
    resources: {limits: {memory: 512m, ephemeral-storage: 1.1Ki, cpu: 100m}}
  containers:
  - name: app
    image: web:1
    resources: {requests: {memory: 0.5, ephemeral-storage: 1.5Gi}, limits: {memory: 2000m}}
    env:
    - {name: A, value: "1"}
    - {name: A, value: "2"}
    - {name: A, value: "$(A)"}
    - {name: A, value: "$(A):more"}
    - {name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
---
apiVersion: v1
kind: Pod
metadata: {generateName: on.host-}
spec:
  hostNetwork: true
  initContainers:
  - {name: setup, image: setup:1, ports: [{containerPort: 80, hostPort: 80}]}
  containers:
  - {name: app, image: web:1, ports: [{containerPort: 80}, {containerPort: 81, hostIP: 127.0.0.1}]}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: ports}
template:
  spec:
    initContainers:
    - {name: setup, image: setup:1, ports: [{name: http, containerPort: 80}]}
    containers:
    - name: app
      image: web:1
      ports:
      - {name: http, containerPort: 80, protocol: TCP}
      - {containerPort: 80, protocol: UDP}
      - {containerPort: 80, hostPort: 8080}
      - {containerPort: 81, hostIP: 127.0.0.1}
    - name: proxy
      image: proxy:1
      ports:
      - {name: http, containerPort: 80, hostPort: 8080, hostIP: 127.0.0.1}
      - {containerPort: 80, hostPort: 8081}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: placement}
template:
  spec:
    containers: [{name: app, image: web:1}]
    nodeSelector: {beta.kubernetes.io/os: linux, node-role.kubernetes.io/master: "", kubernetes.io/arch: amd64}
    topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: failure-domain.beta.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule}
    - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}}
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - {key: beta.kubernetes.io/arch, operator: Exists}
            - {key: app.kubernetes.io/created-by, operator: Exists}
            - {key: scheduler.alpha.kubernetes.io/preferAvoidPods, operator: Exists}
        preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 1
          preference:
            matchExpressions:
            - {key: beta.kubernetes.io/instance-type, operator: In, values: [large, "not large"]}
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: failure-domain.beta.kubernetes.io/region}
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 1, podAffinityTerm: {topologyKey: zone}}
---
apiVersion: v1
kind: PodTemplate
metadata:
  name: lists
template:
  metadata:
    annotations:
      container.apparmor.security.beta.kubernetes.io/app: unconfined
      seccomp.security.alpha.kubernetes.io/pod: runtime/default
  spec:
    containers: [{name: app, image: web:1, resources: {limits: {memory: 512m}}}]
    securityContext: {seccompProfile: {type: RuntimeDefault}}
    terminationGracePeriodSeconds: -1
    overhead: {memory: 100m, ephemeral-storage: 100m, cpu: 100m}
    imagePullSecrets: [{name: registry}, {name: registry}, {name: ""}, {}]
    hostAliases:
    - {ip: 192.0.2.1, hostnames: [a]}
    - {ip: 192.0.2.1, hostnames: [b]}
    - {ip: 192.0.2.01, hostnames: [c]}
    dnsConfig: {nameservers: ["2001:DB8::1", "::ffff:192.0.2.1", "2001:db8::2"]}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: plugins}
template:
  spec:
    containers: [{name: app, image: web:1}]
    volumes:
    - {name: a, gitRepo: {repository: repo}}
    - {name: b, photonPersistentDisk: {pdID: disk}}
    - {name: c, scaleIO: {gateway: gateway, system: system, volumeName: data, secretRef: {name: key}}}
    - {name: d, flocker: {datasetName: data}}
    - {name: e, storageos: {volumeName: data}}
    - {name: f, quobyte: {registry: "registry.example:7861", volume: data}}
    - {name: g, glusterfs: {endpoints: gluster, path: data}}
    - {name: h, cephfs: {monitors: [monitor]}}
    - {name: i, rbd: {monitors: [monitor], image: data}}
    - {name: j, emptyDir: {sizeLimit: 100m}}
    - name: k
      ephemeral:
        volumeClaimTemplate:
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 100m}, limits: {storage: 1.5}}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: paths}
template:
  spec:
    containers: [{name: app, image: web:1}]
    volumes:
    - name: a
      configMap:
        name: settings
        items: [{key: a, path: etc/a}, {key: b, path: etc-b}, {key: c, path: etc/}, {key: d, path: etc/a}]
    - name: b
      secret: {secretName: keys, items: [{key: a, path: key}, {key: b, path: key}, {key: c, path: key}]}
    - name: c
      downwardAPI:
        items:
        - {path: pod, fieldRef: {fieldPath: metadata.name}}
        - {path: pod/uid, fieldRef: {fieldPath: metadata.uid}}
    - name: d
      projected:
        sources:
        - {}
        - configMap: {name: settings, items: [{key: a, path: run}]}
        - secret: {name: keys, items: [{key: a, path: run/key}]}
        - downwardAPI: {items: [{path: run/key/name, fieldRef: {fieldPath: metadata.name}}]}
        - {}
    - name: e
      projected:
        sources:
        - serviceAccountToken: {path: token}
        - secret: {name: keys, items: [{key: a, path: token}]}
