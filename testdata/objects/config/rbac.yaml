apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "shop:reader"}
rules:
  - {apiGroups: ["", apps], resources: [pods, pods/log], resourceNames: [shop], verbs: [get, list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "shop:monitor"}
rules:
  - {apiGroups: ["*"], resources: ["*"], verbs: [watch]}
  - {nonResourceURLs: [/metrics, /healthz/*], verbs: [get]}
aggregationRule:
  clusterRoleSelectors:
    - matchLabels: {example.com/aggregate: "true"}
      matchExpressions: [{key: tier, operator: NotIn, values: [test]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: "shop:reader"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "shop:reader"}
subjects:
  - {kind: ServiceAccount, name: robot}
  - {kind: User, name: ada@example.com, apiGroup: rbac.authorization.k8s.io}
  - {kind: Group, name: "team:web"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "shop:monitor"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "shop:monitor"}
subjects:
  - {kind: ServiceAccount, name: robot, namespace: shop, apiGroup: ""}
  - {kind: Group, name: "team:web", apiGroup: rbac.authorization.k8s.io}
