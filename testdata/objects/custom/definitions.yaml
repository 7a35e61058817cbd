# CRDs that are only judged, never installed.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: bridges.test.k8s.io
  annotations: {api-approved.kubernetes.io: "https://example.com/pull/1"}
spec:
  group: test.k8s.io
  scope: Cluster
  names: {plural: bridges, singular: bridge, kind: Bridge, listKind: Bridges, shortNames: [br], categories: [all]}
  preserveUnknownFields: false
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1, v2]
      clientConfig: {caBundle: Cg==, service: {namespace: system, name: convert, path: /convert, port: 8443}}
  versions:
    - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
    - {name: v1, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
status: {acceptedNames: {kind: "", plural: ""}, conditions: null, storedVersions: null}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: tolls.test.kfast.dev}
spec:
  group: test.kfast.dev
  scope: Namespaced
  names: {plural: tolls, kind: Toll}
  conversion:
    strategy: Webhook
    webhook: {conversionReviewVersions: [v1beta1], clientConfig: {url: "https://example.com/convert"}}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          title: Toll
          externalDocs: {url: "https://example.com/tolls"}
          properties:
            fee: {type: integer, default: 3, example: 4, x-kubernetes-validations: [{rule: self < 10}]}
            lane: {x-kubernetes-int-or-string: true, default: 1, allOf: [{anyOf: [{type: integer}, {type: string}]}, {maxLength: 4}]}
            opens: {type: string, format: date-time, default: "2030-01-02T15:04:05Z"}
            booths:
              type: array
              default: [{name: east}]
              items: {type: object, required: [name], properties: {name: {type: string}}}
              anyOf: [{items: {properties: {name: {minLength: 1}}}}]
            sign:
              type: object
              x-kubernetes-embedded-resource: true
              x-kubernetes-preserve-unknown-fields: true
              default: {apiVersion: v1, kind: ConfigMap, metadata: {name: sign}}
