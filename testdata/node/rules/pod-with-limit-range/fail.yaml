# flags: --node-memory 16Gi --node-swap 4Gi
# expect: note fail.yaml:3 not checked: how the defaults
apiVersion: v1
kind: LimitRange
metadata:
  name: defaults
---
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: web
      resources:
        requests: {memory: 1Gi}
