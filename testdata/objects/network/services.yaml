apiVersion: v1
kind: Service
metadata:
  name: balanced
  annotations:
    service.kubernetes.io/topology-mode: Auto
    service.kubernetes.io/topology-aware-hints: Auto
spec:
  type: LoadBalancer
  selector: {app: shop, example.com/tier: front}
  ports:
    - {name: http, port: 80, targetPort: http, nodePort: 30041, protocol: TCP, appProtocol: kubernetes.io/h2c}
    - {name: dns, port: 53, targetPort: 5353, nodePort: 30053, protocol: UDP}
    - {name: dns-tcp, port: 53, targetPort: 5353, nodePort: 30053}
  externalIPs: [192.0.2.10, "2001:db8::10"]
  externalTrafficPolicy: Local
  internalTrafficPolicy: Cluster
  healthCheckNodePort: 30044
  allocateLoadBalancerNodePorts: true
  loadBalancerClass: example.com/edge
  loadBalancerIP: 192.0.2.11
  loadBalancerSourceRanges: [10.0.0.0/8, "2001:db8::/32"]
  sessionAffinity: ClientIP
  sessionAffinityConfig:
    clientIP: {timeoutSeconds: 600}
  publishNotReadyAddresses: true
  trafficDistribution: PreferClose
status:
  loadBalancer:
    ingress: [{ip: 192.0.2.11, ports: [{port: 80, protocol: TCP}]}]
---
apiVersion: v1
kind: Service
metadata:
  name: annotated
  annotations:
    service.beta.kubernetes.io/load-balancer-source-ranges: 10.0.0.0/8
spec:
  type: LoadBalancer
  ports: [{port: 443}]
---
apiVersion: v1
kind: Service
metadata: {name: fixed-address}
spec:
  type: ClusterIP
  clusterIP: 127.96.0.77
  clusterIPs: [127.96.0.77]
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  sessionAffinity: None
  selector: {app: shop}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata: {name: on-nodes}
spec:
  type: NodePort
  ipFamilyPolicy: PreferDualStack
  externalTrafficPolicy: Cluster
  internalTrafficPolicy: Local
  ports:
    - {name: a, port: 80, nodePort: 30042}
    - {name: b, port: 81, nodePort: 30043, protocol: SCTP}
---
apiVersion: v1
kind: Service
metadata: {name: headless}
spec:
  clusterIP: None
  clusterIPs: [None]
  ipFamilies: [IPv4, IPv6]
  ipFamilyPolicy: RequireDualStack
---
apiVersion: v1
kind: Service
metadata: {name: peers}
spec:
  clusterIP: None
  selector: {app: db}
  ports: [{name: sql, port: 5432}]
---
apiVersion: v1
kind: Service
metadata: {name: elsewhere}
spec:
  type: ExternalName
  externalName: db.example.com
  ports: [{port: 5432}]
