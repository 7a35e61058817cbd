apiVersion: v1
kind: Service
metadata: {name: balanced, annotations: {service.kubernetes.io/topology-aware-hints: auto}}
spec:
  type: LoadBalancer
  ports: [{port: 80}]
  externalName: web.example
  externalIPs: [192.0.2.01, "2001:db8:0::1", "::ffff:192.0.2.2", 192.0.2.3]
  loadBalancerIP: 192.0.2.004
  loadBalancerSourceRanges:
  - 192.0.2.0/24
  - 192.0.2.1/24
  - 192.0.02.0/24
  - 192.0.02.1/24
  - 192.0.2.0/024
  - 2001:DB8::/64
  - 2001:DB8::1/64
  - ::ffff:192.0.2.0/120
  - ::ffff:192.0.2.1/120
---
apiVersion: v1
kind: Service
metadata: {name: headless}
spec: {clusterIP: None, externalIPs: [192.0.2.1], loadBalancerIP: 192.0.2.2, sessionAffinity: ClientIP}
---
apiVersion: v1
kind: Service
metadata: {name: plain-headless}
spec: {clusterIP: None, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: elsewhere}
spec: {type: ExternalName, externalName: web.example, externalIPs: [192.0.2.1]}
---
apiVersion: v1
kind: Endpoints
metadata: {name: web}
subsets:
- addresses: [{ip: 192.0.2.01}, {ip: 192.0.2.2}]
  notReadyAddresses: [{ip: "2001:DB8::1"}]
  ports: [{port: 80}]
---
apiVersion: v1
kind: Endpoints
metadata: {name: managed, labels: {endpoints.kubernetes.io/managed-by: endpoint-controller}}
subsets: [{addresses: [{ip: 192.0.2.01}], ports: [{port: 80}]}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: web}
addressType: IPv4
endpoints: [{addresses: [192.0.2.01, 192.0.2.2]}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: managed, labels: {endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io}}
addressType: IPv4
endpoints: [{addresses: [192.0.2.01]}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: named}
addressType: FQDN
endpoints: [{addresses: [web.example]}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web, annotations: {kubernetes.io/ingress.class: nginx}}
spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: both, annotations: {kubernetes.io/ingress.class: nginx}}
spec: {ingressClassName: nginx, defaultBackend: {service: {name: web, port: {number: 80}}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: web}
spec:
  podSelector: {}
  ingress: [{from: [{ipBlock: {cidr: 10.0.0.1/8, except: [10.01.0.0/16]}}]}]
  egress: [{to: [{ipBlock: {cidr: "2001:DB8::/32", except: ["2001:db8::1/64"]}}]}]
