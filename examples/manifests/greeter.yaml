apiVersion: v1
kind: ConfigMap
metadata:
  name: greeter
data:
  GREETING: hello
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: greeter
spec:
  replicas: 2
  selector:
    matchLabels: {app: greeter}
  template:
    metadata:
      labels: {app: greeter}
    spec:
      containers:
        - name: greeter
          image: example.com/greeter:1.0
          envFrom:
            - configMapRef: {name: greeter}
