apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
immutable: true
data: {app.ini: "debug = false", LOG_LEVEL: info}
binaryData: {logo.png: aWNvbg==}
---
apiVersion: v1
kind: Secret
metadata: {name: opaque}
type: Opaque
immutable: true
data: {token: ZXhhbXBsZQ==}
stringData: {note: example}
---
apiVersion: v1
kind: Secret
metadata: {name: certificate}
type: kubernetes.io/tls
data: {tls.crt: ZXhhbXBsZQ==}
stringData: {tls.key: example}
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
type: kubernetes.io/dockerconfigjson
data: {.dockerconfigjson: eyJhdXRocyI6e319}
---
apiVersion: v1
kind: Secret
metadata: {name: old-registry}
type: kubernetes.io/dockercfg
stringData: {.dockercfg: '{"registry.example.com": {}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: login}
type: kubernetes.io/basic-auth
stringData: {username: example}
---
apiVersion: v1
kind: Secret
metadata: {name: deploy-key}
type: kubernetes.io/ssh-auth
data: {ssh-privatekey: ZXhhbXBsZQ==}
---
apiVersion: v1
kind: Secret
metadata:
  name: robot-token
  annotations: {kubernetes.io/service-account.name: robot}
type: kubernetes.io/service-account-token
