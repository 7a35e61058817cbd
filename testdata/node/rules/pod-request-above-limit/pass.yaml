# flags: --node-memory 16Gi --node-swap 4Gi
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: web
      resources:
        requests: {memory: 1024Mi}
        limits: {memory: 1Gi}
