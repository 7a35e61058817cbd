apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: shop}
spec:
  podSelector:
    matchLabels: {app: shop}
    matchExpressions:
      - {key: example.com/tier, operator: In, values: [front, back]}
      - {key: canary, operator: DoesNotExist}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16, 10.2.3.0/24]}
        - podSelector: {matchLabels: {app: edge}}
          namespaceSelector: {matchLabels: {team: web}}
      ports:
        - {port: http, protocol: TCP}
        - {port: 8000, endPort: 8100}
  egress:
    - to:
        - ipBlock: {cidr: "2001:db8::/32", except: ["2001:db8:1::/48"]}
        - namespaceSelector: {}
      ports: [{port: 53, protocol: UDP}, {protocol: SCTP}]
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: extra}
spec:
  cidrs: [127.97.0.0/16, "2001:db8:5::/112"]
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: 127.97.0.9}
spec:
  parentRef: {group: example.com, resource: gateways, namespace: default, name: edge}
