apiVersion: v1
kind: Pod
metadata:
  name: placed
  labels: {app: shop, track: stable}
spec:
  containers: [{name: web, image: web:1}]
  schedulerName: packer
  schedulingGates: [{name: example.com/quota}]
  nodeSelector: {disk: ssd}
  tolerations:
    - {key: spot, operator: Equal, value: "yes", effect: NoSchedule}
    - {key: example.com/draining, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
    - {operator: Exists}
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: zone
      whenUnsatisfiable: DoNotSchedule
      minDomains: 2
      nodeAffinityPolicy: Honor
      nodeTaintsPolicy: Ignore
      labelSelector: {matchLabels: {app: shop}}
      matchLabelKeys: [track]
    - {maxSkew: 2, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions:
              - {key: zone, operator: In, values: [a, b]}
              - {key: cores, operator: Gt, values: ["4"]}
              - {key: spot, operator: DoesNotExist}
            matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 10, preference: {matchExpressions: [{key: disk, operator: NotIn, values: [hdd]}]}}
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: zone
          labelSelector: {matchExpressions: [{key: app, operator: In, values: [cache]}]}
          namespaces: [shop]
          namespaceSelector: {matchLabels: {team: web}}
          matchLabelKeys: [track]
          mismatchLabelKeys: [tenant]
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: shop}}}
---
apiVersion: v1
kind: PodTemplate
metadata:
  name: placed
template:
  metadata:
    labels: {app: shop, track: stable}
  spec:
    containers: [{name: web, image: web:1}]
    topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {matchLabels: {app: shop}, matchExpressions: [{key: tier, operator: Exists}]}
        matchLabelKeys: [track]
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: zone
            labelSelector: {matchLabels: {app: shop}, matchExpressions: [{key: tier, operator: Exists}]}
            matchLabelKeys: [track]
            mismatchLabelKeys: [tenant]
---
apiVersion: v1
kind: Pod
metadata:
  generateName: named-
spec:
  containers: [{name: web, image: web:1}]
  activeDeadlineSeconds: 600
  serviceAccountName: robot
  serviceAccount: robot
  automountServiceAccountToken: false
  enableServiceLinks: false
  imagePullSecrets: [{name: registry}]
  readinessGates: [{conditionType: example.com/ready}]
  hostname: web
  subdomain: shop
  setHostnameAsFQDN: true
  hostAliases: [{ip: 10.0.0.1, hostnames: [db.example.com]}, {ip: "2001:db8::1"}]
  dnsPolicy: None
  dnsConfig:
    nameservers: [10.0.0.53]
    searches: [example.com, svc.example.com.]
    options: [{name: ndots, value: "2"}]
