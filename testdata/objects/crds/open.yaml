# Places where a schema lets go: preserved fields and embedded resources.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: crates.test.kfast.dev}
spec:
  group: test.kfast.dev
  scope: Cluster
  names: {plural: crates, kind: Crate}
  conversion: {strategy: None}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          anyOf: [{required: [spec]}, {required: [status], properties: {status: {minProperties: 1}}}]
          properties:
            spec:
              type: object
              properties:
                anything: {x-kubernetes-preserve-unknown-fields: true}
                loose:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties: {strict: {type: object, properties: {size: {type: integer}}}}
                heap:
                  type: array
                  x-kubernetes-preserve-unknown-fields: true
                  items: {type: object, properties: {label: {type: object}}}
                flat: {type: object, additionalProperties: true}
                sealed: {type: object, additionalProperties: false}
                bare: {type: object}
                cargo: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                parcels:
                  type: array
                  items:
                    type: object
                    x-kubernetes-embedded-resource: true
                    properties:
                      apiVersion: {type: string, default: v1}
                      kind: {type: string}
                      metadata:
                        type: object
                        properties:
                          name: {type: string, default: parcel, maxLength: 10}
                          labels: {type: object, additionalProperties: {type: string}, default: {fragile: "no"}}
                      weight: {type: integer}
            status: {type: object, properties: {count: {type: integer, minimum: 0}}}
    - name: v1beta1
      served: true
      storage: false
      deprecated: true
      deprecationWarning: Use v1.
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
