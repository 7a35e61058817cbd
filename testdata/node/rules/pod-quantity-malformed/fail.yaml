# flags: --node-memory 16Gi --node-swap 4Gi
# expect: error fail.yaml:12 not a quantity
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: web
      resources:
        requests: {memory: 1GB}
