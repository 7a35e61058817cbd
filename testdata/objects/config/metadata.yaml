apiVersion: v1
kind: ConfigMap
metadata:
  name: described
  generateName: described-
  namespace: default
  labels: {app: shop, example.com/tier: front}
  annotations: {note: any text, Example.com/Owner: web team}
  finalizers: [example.com/cleanup, orphan]
  ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: shop, uid: "1", controller: true, blockOwnerDeletion: true}
    - {apiVersion: v1, kind: Service, name: shop, uid: "2", controller: false}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  generateName: robot-
  finalizers: [foregroundDeletion]
automountServiceAccountToken: false
secrets: [{name: robot-token}]
imagePullSecrets: [{name: registry}]
---
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/enforce-version: v1.30
    pod-security.kubernetes.io/warn: restricted
    pod-security.kubernetes.io/audit-version: latest
spec:
  finalizers: [kubernetes, example.com/cleanup]
