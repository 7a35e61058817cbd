apiVersion: v1
kind: Endpoints
metadata: {name: legacy}
subsets:
  - addresses:
      - ip: 10.1.0.1
        hostname: db-0
        nodeName: node-1.example.com
        targetRef: {kind: Pod, name: db-0, namespace: default}
    notReadyAddresses: [{ip: "2001:db8::2"}]
    ports:
      - {name: sql, port: 5432, protocol: TCP, appProtocol: example.com/sql}
      - {name: metrics, port: 9187}
  - addresses: [{ip: 10.1.0.3}]
    ports: [{port: 53, protocol: UDP}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: shop-v4
  labels: {kubernetes.io/service-name: shop}
addressType: IPv4
endpoints:
  - addresses: [10.1.0.1, 10.1.0.2]
    conditions: {ready: true, serving: true, terminating: false}
    hostname: shop-0
    nodeName: node-1.example.com
    zone: north-a
    targetRef: {kind: Pod, name: shop-0}
    deprecatedTopology: {example.com/rack: r1}
    hints:
      forZones: [{name: north-a}, {name: north-b}]
      forNodes: [{name: node-1}, {name: node-2}]
ports:
  - {name: http, port: 8080, protocol: TCP, appProtocol: http}
  - {port: 53, protocol: UDP}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: shop-v6}
addressType: IPv6
endpoints: [{addresses: ["2001:db8::1"]}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: shop-names}
addressType: FQDN
endpoints: [{addresses: [db.example.com]}]
