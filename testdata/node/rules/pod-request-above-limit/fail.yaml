# flags: --node-memory 16Gi --node-swap 4Gi
# expect: error fail.yaml:12 above its limit
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: web
      resources:
        requests: {memory: 2Gi}
        limits: {memory: 1Gi}
