apiVersion: batch/v1
kind: Job
metadata:
  name: import
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: worker
          image: registry.example.test/import:1
          resources:
            requests: {memory: 2Gi}
            limits: {memory: 4Gi}
        - name: proxy
          image: registry.example.test/proxy:1
          resources:
            limits: {memory: 128Mi}
