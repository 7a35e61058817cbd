apiVersion: batch/v1
kind: Job
metadata:
  name: shards
spec:
  completionMode: Indexed
  completions: 10
  parallelism: 2
  backoffLimit: 20
  backoffLimitPerIndex: 2
  maxFailedIndexes: 5
  activeDeadlineSeconds: 600
  ttlSecondsAfterFinished: 60
  suspend: false
  managedBy: example.com/queue
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
      - {action: FailIndex, onExitCodes: {containerName: work, operator: In, values: [1, 2]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  successPolicy:
    rules: [{succeededIndexes: "0,2-4", succeededCount: 3}, {succeededCount: 9}]
  template:
    metadata: {labels: {job-name: shards}}
    spec: {containers: [{name: work, image: work:1}], restartPolicy: Never}
---
apiVersion: batch/v1
kind: Job
metadata:
  generateName: report-
spec:
  manualSelector: true
  selector: {matchLabels: {app: report}}
  template:
    metadata: {labels: {app: report}}
    spec: {containers: [{name: work, image: work:1}], restartPolicy: OnFailure}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: nightly
spec:
  schedule: "*/15 1-5 1,15 jan-jun MON"
  timeZone: Europe/Berlin
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 60
  successfulJobsHistoryLimit: 2
  failedJobsHistoryLimit: 2
  suspend: false
  jobTemplate:
    metadata: {labels: {app: report}}
    spec:
      completionMode: Indexed
      completions: 2
      template:
        spec: {containers: [{name: work, image: work:1}], restartPolicy: Never}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: queued
spec:
  suspend: true
  template:
    metadata: {labels: {app: queued}, annotations: {note: ""}}
    spec:
      restartPolicy: OnFailure
      automountServiceAccountToken: false
      nodeSelector: {pool: batch}
      tolerations: [{key: batch, operator: Exists}]
      containers:
        - name: work
          image: work:1
          imagePullPolicy: Always
          resources: {requests: {cpu: "1"}, limits: {cpu: "1"}}
          securityContext: {privileged: false, runAsUser: 0, capabilities: {}}
      volumes: [{name: keys, csi: {driver: keys.example.com, readOnly: false}}]
