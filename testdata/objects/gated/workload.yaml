apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: cache
spec:
  selector: {matchLabels: {app: cache}}
  updateStrategy: {rollingUpdate: {partition: 1, maxUnavailable: 50%}}
  template:
    metadata: {labels: {app: cache}}
    spec:
      containers:
        - name: cache
          image: cache:1
          env: [{name: SIZE, valueFrom: {fileKeyRef: {volumeName: settings, path: size.env, key: SIZE}}}]
      volumes: [{name: settings, emptyDir: {medium: Memory}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: retried
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: work
          image: work
          restartPolicy: Never
          restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]
      volumes: [{name: model, image: {reference: "model:latest", pullPolicy: Always}}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: idle
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: worker}
  minReplicas: 0
  maxReplicas: 5
  metrics:
    - {type: External, external: {metric: {name: queue}, target: {type: AverageValue, averageValue: "10"}}}
  behavior:
    scaleUp: {tolerance: "0.05"}
    scaleDown: {tolerance: "0", policies: [{type: Pods, value: 1, periodSeconds: 60}]}
