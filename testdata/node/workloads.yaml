apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: kube-system}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      initContainers:
        - {name: init, image: web, resources: {requests: {memory: 256Mi}}}
        - {name: sidecar, image: web, restartPolicy: Always, resources: {requests: {memory: 3904Mi}}}
      containers:
        - {name: below-limit, image: web, resources: {requests: {memory: 2Gi}, limits: {memory: 4Gi}}}
        - {name: at-limit, image: web, resources: {requests: {memory: 1024Mi}, limits: {memory: 1Gi}}}
        - {name: limit-alone, image: web, resources: {limits: {memory: 1Gi}}}
        - {name: no-request, image: web}
        - {name: whole-node, image: web, resources: {requests: {memory: 16Gi}}}
        - {name: too-large, image: web, resources: {requests: {memory: 17179869185}}}
        - {name: fraction, image: web, resources: {requests: {memory: 3100m}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: "@daily"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - {name: guaranteed, image: report, resources: {limits: {cpu: 1, memory: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: idle}
spec:
  containers:
    - {name: best-effort, image: idle, resources: {requests: {memory: 0, ephemeral-storage: 1Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      priorityClassName: system-node-critical
      containers:
        - {name: critical, image: agent, resources: {requests: {memory: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: etcd
  annotations: {kubernetes.io/config.source: file}
spec:
  containers:
    - {name: static, image: etcd, resources: {requests: {memory: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: shared}
spec:
  resources: {requests: {cpu: 1, memory: 2Gi}, limits: {cpu: 1, memory: 2Gi}}
  containers:
    - {name: pod-level, image: shared, resources: {requests: {memory: 1Gi}}}
