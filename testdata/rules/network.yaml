# Read by tests/e2e/test_rule_cases.py, which explains the format.
base: {apiVersion: v1, kind: Service, spec: {ports: [{port: 80}]}}
accepted:
  - {spec: {clusterIP: None, ports: []}}
  - {spec: {clusterIP: 127.96.0.077}}
  - {spec: {clusterIP: "::ffff:127.96.0.77"}}
  - {spec: {clusterIP: None, ipFamilies: [IPv4, IPv6]}}
  - {spec: {clusterIP: None, ipFamilies: [IPv4, IPv6], selector: {}}}
  - {spec: {type: ExternalName, externalName: a.example, ports: [{port: 80, nodePort: 30001}]}}
  - {spec: {type: ExternalName, externalName: a.example, ports: [{port: 80, nodePort: 300010}]}}
  - {spec: {externalName: Not a name}}
  - {spec: {externalIPs: [192.0.2.1], externalTrafficPolicy: Local}}
  - {spec: {externalIPs: [192.0.2.01]}}
  - {spec: {externalIPs: ["::ffff:192.0.2.1"]}}
  - {spec: {externalIPs: ["::ffff:192.0.2.01"]}}
  - {spec: {externalIPs: ["2001:00db8::1"]}}
  - {spec: {externalIPs: [0000192.0.2.1]}}
  - {spec: {externalIPs: [224.0.1.1]}}
  - {spec: {sessionAffinity: None, sessionAffinityConfig: {clientIP: {timeoutSeconds: -1}}}}
  - {spec: {sessionAffinity: ClientIP, sessionAffinityConfig: {clientIP: {timeoutSeconds: 86400}}}}
  - {spec: {sessionAffinity: ClientIP, sessionAffinityConfig: {}}}
  - {spec: {ports: [{port: 80, targetPort: 0, protocol: "", name: ""}]}}
  - {spec: {ports: [{port: 80, targetPort: ""}]}}
  - {spec: {type: NodePort, ports: [{port: 80, nodePort: 70000}]}}
  - {spec: {type: NodePort, ports: [{port: 80, nodePort: -1}]}}
  - {spec: {type: LoadBalancer, loadBalancerIP: anything}}
  - {spec: {type: LoadBalancer, loadBalancerSourceRanges: [010.1.2.3/08]}}
  - {metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: " "}}, spec: {type: LoadBalancer}}
  - {metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "10.0.0.0/8, 11.0.0.0/8"}}, spec: {type: LoadBalancer}}
  - {metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: x}}, spec: {type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.0/8]}}
  - {metadata: {name: null, generateName: <a*63>}}
refused:
  spec.clusterIP:
    - {spec: {clusterIP: None, type: NodePort}}
    - {spec: {clusterIP: none}}
    - {spec: {type: ExternalName, externalName: a.example, clusterIP: None}}
  spec.clusterIPs:
    - {spec: {clusterIPs: [127.96.0.77]}}
    - {spec: {clusterIPs: [""]}}
    - {spec: {clusterIP: 127.96.0.77, clusterIPs: [127.96.0.77, 127.96.7.8], ipFamilyPolicy: PreferDualStack}}
  spec.ipFamilyPolicy:
    - {spec: {clusterIP: 127.96.0.77, clusterIPs: [127.96.0.77, "2001:db8::1"]}}
    - {spec: {clusterIP: None, ipFamilies: [IPv4, IPv6], ipFamilyPolicy: SingleStack}}
    - {spec: {clusterIP: None, ipFamilies: [IPv4, IPv6], selector: {a: b}}}
    - {spec: {ipFamilies: [IPv4, IPv6]}}
    - {spec: {ipFamilyPolicy: ""}}
  spec.ipFamilies[0]:
    - {spec: {clusterIP: 127.96.0.77, ipFamilies: [IPv6]}}
  spec.ipFamilies[1]:
    - {spec: {ipFamilies: [IPv4, IPv4], ipFamilyPolicy: PreferDualStack}}
  spec.internalTrafficPolicy:
    - {spec: {internalTrafficPolicy: ""}}
    - {spec: {type: ExternalName, externalName: a.example., internalTrafficPolicy: x}}
  spec.externalTrafficPolicy:
    - {spec: {type: ExternalName, externalName: a.example, externalIPs: [192.0.2.1], externalTrafficPolicy: Local}}
  spec.ipFamilies:
    - {spec: {type: ExternalName, externalName: a.example, ipFamilies: [IPv4]}}
  spec.externalName:
    - {spec: {type: ExternalName, externalName: "."}}
  spec.externalIPs[0]:
    - {spec: {externalIPs: ["::ffff:127.0.0.1"]}}
    - {spec: {externalIPs: ["ff12::1"]}}
    - {spec: {externalIPs: [0.0.0.0]}}
  spec.sessionAffinityConfig.clientIP.timeoutSeconds:
    - {spec: {sessionAffinity: ClientIP, sessionAffinityConfig: {clientIP: {timeoutSeconds: 0}}}}
  spec.ports[0].targetPort:
    - {spec: {ports: [{port: 80, targetPort: a--b}]}}
  spec.ports[0].appProtocol:
    - {spec: {ports: [{port: 80, appProtocol: ""}]}}
  spec.ports[1]:
    - {spec: {ports: [{port: 80, name: a}, {port: 81, name: a}]}}
    - {spec: {type: NodePort, ports: [{port: 80, name: a, nodePort: 30001}, {port: 81, name: b, nodePort: 30001}]}}
  spec.ports[1].nodePort:
    - {spec: {type: NodePort, ports: [{port: 80, name: a, nodePort: 30001}, {port: 81, name: b, nodePort: 30001, protocol: UDP}]}}
  spec.ports[0].port:
    - {$minors: [30, 31, 32], spec: {type: LoadBalancer, ports: [{port: 10250}]}}
  spec.ports[0].nodePort:
    - {spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30001, ports: [{port: 80, nodePort: 30001}]}}
  spec.healthCheckNodePort:
    - {spec: {type: LoadBalancer, healthCheckNodePort: 30001}}
  spec.loadBalancerClass:
    - {spec: {type: LoadBalancer, loadBalancerClass: ""}}
    - {spec: {loadBalancerClass: a}}
  spec.loadBalancerSourceRanges[0]:
    - {spec: {type: LoadBalancer, loadBalancerSourceRanges: [""]}}
    - {spec: {type: LoadBalancer, loadBalancerSourceRanges: ["10.0.0.0/8,10.1.0.0/16"]}}
  spec.allocateLoadBalancerNodePorts:
    - {spec: {allocateLoadBalancerNodePorts: false}}
  metadata.annotations[service.beta.kubernetes.io/load-balancer-source-ranges]:
    - {metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: ""}}}
    - {metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "10.0.0.0/8,"}}, spec: {type: LoadBalancer}}
  metadata.annotations[service.kubernetes.io/topology-mode]:
    - {metadata: {annotations: {service.kubernetes.io/topology-mode: "", service.kubernetes.io/topology-aware-hints: Auto}}}
  spec.trafficDistribution:
    - {$minors: [31, 32, 33], spec: {trafficDistribution: PreferSameNode}}
    - {$minors: [31, 32, 33, 34], spec: {trafficDistribution: Nearby}}
    - {$minors: [31, 32, 33, 34], spec: {trafficDistribution: ""}}
  metadata.name:
    - {metadata: {name: 1a}}
  metadata.generateName:
    - {metadata: {name: null, generateName: <a*64>}}
---
base: {apiVersion: v1, kind: Endpoints}
accepted:
  - {subsets: [{addresses: [{ip: 10.0.0.01}]}]}
  - {subsets: [{addresses: [{ip: 10.0.0.1}], ports: [{port: 80, name: b}, {port: 80, name: b}]}]}
refused:
  subsets[0]:
    - {subsets: [{}]}
    - {subsets: [{ports: [{port: 80}]}]}
  subsets[0].addresses[0].nodeName:
    - {subsets: [{addresses: [{ip: 10.0.0.1, nodeName: ""}]}]}
  subsets[0].ports[0].name:
    - {subsets: [{addresses: [{ip: 10.0.0.1}], ports: [{port: 80}, {port: 81, name: b}]}]}
  subsets[0].ports[0].port:
    - {subsets: [{addresses: [{ip: 10.0.0.1}], ports: [{port: 0}]}]}
---
base: {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4}
accepted:
  - {endpoints: [{addresses: [10.0.0.01]}]}
  - {endpoints: [{addresses: ["::ffff:10.0.0.1"]}]}
  - {endpoints: [{addresses: [10.0.0.1, 10.0.0.1]}]}
  - {endpoints: [{addresses: [10.0.0.1], zone: Not a zone, deprecatedTopology: {"a b": "c d"}}]}
  - {endpoints: [{addresses: [10.0.0.1], hints: {forZones: [{name: ""}]}}]}
  - {addressType: IPv6, endpoints: [{addresses: ["::a00:1"]}]}
  - {addressType: FQDN, endpoints: [{addresses: [a.b.]}]}
  - {ports: [{port: 0}, {name: b, port: 70000}]}
refused:
  endpoints[0].addresses[0]:
    - {endpoints: [{addresses: [127.0.0.1]}]}
    - {$minors: [33, 34], addressType: IPv6, endpoints: [{addresses: ["2001:DB8::1"]}]}
    - {addressType: IPv6, endpoints: [{addresses: ["::ffff:10.0.0.1"]}]}
    - {$minors: [33, 34], addressType: IPv6, endpoints: [{addresses: ["::10.0.0.1"]}]}
    - {addressType: FQDN, endpoints: [{addresses: [<a*64>.b]}]}
  endpoints[0].hostname:
    - {endpoints: [{addresses: [10.0.0.1], hostname: ""}]}
  endpoints[0].hints.forZones[0].name:
    - {endpoints: [{addresses: [10.0.0.1], hints: {forZones: [{name: a b}]}}]}
  endpoints[0].hints.forNodes[0].name:
    - {$minors: [30, 31, 32, 34], endpoints: [{addresses: [10.0.0.1], hints: {forNodes: [{name: A}]}}]}
  ports[0].protocol:
    - {ports: [{protocol: ""}]}
  ports[1].name:
    - {ports: [{}, {name: ""}]}
---
base: {apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {defaultBackend: {service: {name: a, port: {number: 80}}}}}
accepted:
  - {spec: {tls: [{}]}}
  - {spec: {tls: [{hosts: [10.0.0.1]}]}}
  - {spec: {rules: [{}]}}
  - {spec: {rules: [{host: 1.2.3}]}}
  - {spec: {rules: [{host: "*.<a*251>"}]}}
  - {spec: {rules: [{http: {paths: [{path: /a//.., pathType: ImplementationSpecific, backend: {resource: {kind: A, name: a}}}]}}]}}
refused:
  spec.tls[0].secretName:
    - {spec: {tls: [{secretName: Not_A_Name}]}}
  spec.ingressClassName:
    - {spec: {ingressClassName: ""}}
  spec.rules[0].host:
    - {spec: {rules: [{host: 010.0.0.1}]}}
    - {spec: {rules: [{host: "*"}]}}
    - {spec: {rules: [{host: "*.<a*252>"}]}}
  spec.rules[0].http.paths:
    - {spec: {rules: [{host: "*.a", http: {paths: []}}]}}
  spec.defaultBackend.service.name:
    - {spec: {defaultBackend: {service: {name: 1a}}}}
  spec.defaultBackend.resource.apiGroup:
    - {spec: {defaultBackend: {service: null, resource: {apiGroup: "", kind: A, name: a}}}}
  spec.rules[0].http.paths[0].path:
    - {spec: {rules: [{http: {paths: [{path: /a/., pathType: Prefix, backend: {resource: {kind: A, name: a}}}]}}]}}
    - {spec: {rules: [{http: {paths: [{path: a, pathType: ImplementationSpecific, backend: {resource: {kind: A, name: a}}}]}}]}}
  metadata.annotations[kubernetes.io/ingress.class]:
    - {metadata: {annotations: {kubernetes.io/ingress.class: ""}}, spec: {ingressClassName: a}}
---
base: {apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {controller: a/b}}
accepted:
  - {spec: {controller: "a//"}}
refused:
  spec.controller:
    - {spec: {controller: "a/b c"}}
    - {spec: {controller: "a/"}}
    - {spec: {controller: "a/b?"}}
    - {spec: {controller: "A/b"}}
  spec.parameters.namespace:
    - {spec: {parameters: {kind: A, name: a, namespace: ""}}}
    - {spec: {parameters: {kind: A, name: a, scope: Namespace, namespace: a.b}}}
---
base: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy}
accepted:
  - {spec: {}}
  - {spec: {policyTypes: [Ingress, Ingress]}}
  - {spec: {ingress: [{ports: [{port: 80, endPort: 80}]}]}}
  - {spec: {ingress: [{from: [{ipBlock: {cidr: 10.1.2.3/8, except: [10.0.0.1/9]}}]}]}}
  - {spec: {ingress: [{from: [{ipBlock: {cidr: 010.0.0.0/8}}]}]}}
  - {spec: {ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8, except: ["::ffff:10.0.0.0/104"]}}]}]}}
refused:
  spec.ingress[0].ports[0].protocol:
    - {spec: {ingress: [{ports: [{protocol: ""}]}]}}
  spec.ingress[0].ports[0].port:
    - {spec: {ingress: [{ports: [{port: 0}]}]}}
  spec.ingress[0].from[0].ipBlock.except[0]:
    - {spec: {ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.0.0.0/8]}}]}]}}
    - {spec: {ingress: [{from: [{ipBlock: {cidr: "::ffff:10.0.0.0/104", except: [10.1.0.0/16]}}]}]}}
    - {spec: {ingress: [{from: [{ipBlock: {cidr: "::/0", except: [10.1.0.0/16]}}]}]}}
    - {spec: {ingress: [{from: [{ipBlock: {cidr: "::/0", except: ["::ffff:10.0.0.0/104"]}}]}]}}
  spec.podSelector.matchExpressions[0].values[0]:
    - {spec: {podSelector: {matchExpressions: [{key: a, operator: In, values: [a b]}]}}}
---
base: {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR}
since: 33
refused:
  spec.cidrs[1]:
    - {spec: {cidrs: [127.97.0.0/16, 127.98.0.0/16]}}
  spec.cidrs[0]:
    - {spec: {cidrs: [127.97.0.1/16]}}
    - {spec: {cidrs: [127.97.0.0/016]}}
---
base: {apiVersion: networking.k8s.io/v1, kind: IPAddress, metadata: {name: 127.97.0.1}, spec: {parentRef: {resource: services, name: a}}}
since: 33
accepted:
  - {metadata: {name: "2001:db8::1"}}
refused:
  spec.parentRef.group:
    - {spec: {parentRef: {group: A}}}
  spec.parentRef.resource:
    - {spec: {parentRef: {resource: a/b}}}
  spec.parentRef.name:
    - {spec: {parentRef: {name: ""}}}
  spec.parentRef.namespace:
    - {spec: {parentRef: {namespace: a/b}}}
  spec.parentRef:
    - {spec: {parentRef: null}}
  metadata.name:
    - {metadata: {name: "2001:db8:0::1"}}
