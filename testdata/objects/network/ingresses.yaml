apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  annotations: {kubernetes.io/ingress.class: edge}
spec:
  ingressClassName: edge
  defaultBackend:
    service: {name: fallback, port: {number: 80}}
  tls:
    - {hosts: [shop.example.com, "*.example.com"], secretName: shop-tls}
  rules:
    - host: shop.example.com
      http:
        paths:
          - {path: /api, pathType: Prefix, backend: {service: {name: api, port: {name: http}}}}
          - {path: /health, pathType: Exact, backend: {service: {name: api, port: {number: 8080}}}}
    - host: "*.example.com"
      http:
        paths:
          - path: /static/.*
            pathType: ImplementationSpecific
            backend:
              resource: {apiGroup: storage.example.com, kind: Bucket, name: assets}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: plain}
spec:
  ingressClassName: edge
  rules: [{host: plain.example.com}]
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: edge
  annotations: {ingressclass.kubernetes.io/is-default-class: "false"}
spec:
  controller: example.com/ingress/edge
  parameters: {apiGroup: example.com, kind: EdgeSettings, name: edge, scope: Namespace, namespace: edge}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: inner}
spec:
  controller: example.com/inner
  parameters: {kind: EdgeSettings, name: inner}
