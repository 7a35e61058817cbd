apiVersion: v1
kind: Pod
metadata: {name: debug}
spec:
  hostNetwork: true
  containers:
    - {name: shell, image: "shell:1", resources: {requests: {cpu: 100m}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - {name: web, image: "web:1", resources: {requests: {cpu: "1"}}}
