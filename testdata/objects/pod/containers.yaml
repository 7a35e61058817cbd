apiVersion: v1
kind: Pod
metadata:
  name: probed
spec:
  os: {name: linux}
  terminationGracePeriodSeconds: 40
  restartPolicy: Always
  initContainers:
    - {name: migrate, image: migrate:1, command: [migrate], args: [--all], workingDir: /work}
    - name: proxy
      image: proxy:1
      restartPolicy: Always
      ports: [{containerPort: 9000, hostPort: 9000}]
      startupProbe: {grpc: {port: 9000, service: health}, failureThreshold: 30}
      lifecycle: {preStop: {sleep: {seconds: 5}}}
      resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]
  containers:
    - name: web
      image: web:1
      imagePullPolicy: IfNotPresent
      terminationMessagePath: /tmp/end
      terminationMessagePolicy: FallbackToLogsOnError
      stdin: true
      stdinOnce: true
      tty: true
      ports:
        - {name: http, containerPort: 80, hostPort: 8080, hostIP: 10.0.0.1, protocol: TCP}
        - {name: quic, containerPort: 80, hostPort: 8080, protocol: UDP}
      livenessProbe:
        httpGet: {path: /live, port: http, host: localhost, scheme: HTTPS, httpHeaders: [{name: X-Probe, value: live}]}
        initialDelaySeconds: 1
        timeoutSeconds: 2
        periodSeconds: 3
        successThreshold: 1
        failureThreshold: 4
        terminationGracePeriodSeconds: 5
      readinessProbe: {tcpSocket: {port: 80, host: localhost}, successThreshold: 2}
      startupProbe: {exec: {command: [check]}}
      lifecycle:
        postStart: {exec: {command: [warm]}}
        preStop: {httpGet: {port: 80}}
        stopSignal: SIGTERM
    - name: metrics
      image: metrics:1
      ports: [{containerPort: 81, hostPort: 8081}]
      lifecycle: {postStart: {tcpSocket: {port: 81}}, preStop: {sleep: {seconds: 40}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: configured
spec:
  containers:
    - name: web
      image: web:1
      env:
        - {name: MODE, value: fast}
        - {name: NODE, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}}}
        - {name: APP, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
        - {name: NOTE, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['Example.com/Note']"}}}
        - {name: CPU, valueFrom: {resourceFieldRef: {containerName: web, resource: limits.cpu, divisor: 1m}}}
        - {name: MEMORY, valueFrom: {resourceFieldRef: {resource: requests.memory, divisor: 1Mi}}}
        - {name: PAGES, valueFrom: {resourceFieldRef: {resource: limits.hugepages-2Mi, divisor: 1k}}}
        - {name: COLOUR, valueFrom: {configMapKeyRef: {name: settings, key: colour, optional: true}}}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: access, key: token, optional: false}}}
      envFrom:
        - {prefix: APP_, configMapRef: {name: settings, optional: true}}
        - {secretRef: {name: access, optional: true}}
---
apiVersion: v1
kind: Pod
metadata:
  name: sized
spec:
  restartPolicy: Never
  resourceClaims:
    - {name: gpu, resourceClaimName: shared-gpu}
    - {name: link, resourceClaimTemplateName: link}
  containers:
    - name: train
      image: train:1
      resizePolicy:
        - {resourceName: cpu, restartPolicy: NotRequired}
        - {resourceName: memory, restartPolicy: NotRequired}
      resources:
        requests: {cpu: 500m, memory: 1Gi, ephemeral-storage: 1Gi, hugepages-2Mi: 4Mi, example.com/gpu: 1}
        limits: {cpu: 2, memory: 1Gi, ephemeral-storage: 2Gi, hugepages-2Mi: 4Mi, example.com/gpu: 1}
        claims: [{name: gpu, request: large}, {name: link}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pooled
spec:
  resources:
    requests: {cpu: 1, memory: 1Gi}
    limits: {cpu: 2, memory: 2Gi, hugepages-2Mi: 4Mi}
  initContainers:
    - {name: proxy, image: proxy:1, restartPolicy: Always, resources: {requests: {cpu: 500m}}}
    - {name: migrate, image: migrate:1, resources: {requests: {cpu: 500m, memory: 1Gi}}}
  containers:
    - {name: web, image: web:1, resources: {limits: {cpu: 500m, memory: 1Gi, hugepages-2Mi: 2Mi}}}
---
apiVersion: v1
kind: PodTemplate
metadata:
  name: pooled
template:
  spec:
    resources:
      requests: {cpu: 1}
      limits: {cpu: 2, memory: 2Gi, hugepages-2Mi: 4Mi}
    overhead: {cpu: 100m, memory: 64Mi}
    runtimeClassName: sandbox
    priorityClassName: urgent
    priority: 1000
    preemptionPolicy: Never
    containers:
      - name: web
        image: web:1
        resources: {requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 2, hugepages-2Mi: 2Mi}}
