# The parent of a set while a deploy holds its lock, in format 1.
apiVersion: v1
kind: Secret
metadata:
  name: shop
  annotations:
    applyset.kubernetes.io/tooling: kubectl/v1.34.3
    applyset.kubernetes.io/contains-group-kinds: ConfigMap
    applyset.kubernetes.io/additional-namespaces: ""
    kfast/format-version: "1"
    kfast/installed: "true"
    kfast/lock-id: x7kq2m9vbd4tzc5w
    kfast/lock-holder: ci, process 4711 on runner-3, since 2026-12-30T09:00:00Z
    kfast/lock-renewed: "2026-12-30T09:00:03Z"
    kfast/lock-seconds: "15"
