apiVersion: v1
kind: ReplicationController
metadata: {name: web.example, labels: {team: shop}, annotations: {note: first}}
spec:
  replicas: 2
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: app, image: web:1, env: [{name: A, value: "1"}], resources: {limits: {memory: 512m}}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web.example, labels: {team: shop}, annotations: {note: first}}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: app, image: web:1, env: [{name: A, value: "1"}], resources: {limits: {memory: 512m}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web.example, labels: {team: shop}, annotations: {note: first}}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: app, image: web:1, env: [{name: A, value: "1"}], resources: {limits: {memory: 512m}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: web.example, labels: {team: shop}, annotations: {note: first}}
spec:
  minReadySeconds: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: app, image: web:1, env: [{name: A, value: "1"}], resources: {limits: {memory: 512m}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: web, labels: {team: shop}, annotations: {note: first}}
spec:
  replicas: 2
  revisionHistoryLimit: -1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: app, image: web:1, env: [{name: A, value: "1"}], resources: {limits: {memory: 512m}}}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 100m}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: web.example, labels: {team: shop}, annotations: {note: first}}
spec:
  parallelism: 2
  template:
    metadata: {labels: {app: web}}
    spec:
      restartPolicy: Never
      containers:
      - {name: app, image: web:1, env: [{name: A, value: "1"}], resources: {limits: {memory: 512m}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: wide, labels: {team: shop}, annotations: {note: first}}
spec:
  completionMode: Indexed
  completions: 100001
  parallelism: 10001
  template:
    metadata: {labels: {app: web}}
    spec:
      restartPolicy: Never
      containers:
      - {name: app, image: web:1, env: [{name: A, value: "1"}], resources: {limits: {memory: 512m}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: web.example, labels: {team: shop}, annotations: {note: first}}
spec:
  schedule: '@daily'
  jobTemplate:
    spec:
      completionMode: Indexed
      completions: 100001
      parallelism: 10000
      template:
        metadata: {labels: {app: web}}
        spec:
          restartPolicy: Never
          containers:
          - {name: app, image: web:1, env: [{name: A, value: "1"}], resources: {limits: {memory: 512m}}}
