apiVersion: v1
kind: Service
metadata: {name: 3d-printer}
spec:
  ports: [{port: 80}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: printer}
spec:
  defaultBackend:
    service: {name: 3d-printer, port: {number: 80}}
