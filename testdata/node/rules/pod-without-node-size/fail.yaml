# expect: note fail.yaml:2 not checked: the swap limits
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
