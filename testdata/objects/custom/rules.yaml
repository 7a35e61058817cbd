apiVersion: test.kfast.dev/v1
kind: Pipeline
metadata:
  name: web-release
  namespace: default
spec:
  team: web
  least: 2
  most: 4
  notBefore: "2030-01-01T00:00:00Z"
  notAfter: "2030-01-01T03:00:00+01:00"
  timeout: 90m
  entry-point: build
  revision: 3
  surge: 25%
  key: YWJjZA==
  hook: https://ci.example.com:8443/hook?token=a
  weights: [0.25, 0.5]
  zones: [east, west]
  limits: {cpu: 500m, memory: 1.5Gi}
  stages:
    - {name: build, script: make}
    - name: ship
      after: [build]
      job: {apiVersion: batch/v1, kind: Job, metadata: {name: ship}, spec: {parallelism: 1}}
