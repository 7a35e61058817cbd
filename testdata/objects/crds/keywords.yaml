# Every keyword that the server enforces.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: looms.test.kfast.dev}
spec:
  group: test.kfast.dev
  scope: Namespaced
  names: {plural: looms, singular: loom, kind: Loom, listKind: LoomList, shortNames: [lm], categories: [mill]}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.shuttles, statusReplicasPath: .status.shuttles, labelSelectorPath: .spec.selector}
      additionalPrinterColumns:
        - {name: Weave, type: string, jsonPath: .spec.weave, description: The pattern., priority: 1}
        - {name: Shuttles, type: integer, format: int32, jsonPath: .spec.shuttles}
      selectableFields: [{jsonPath: .spec.weave}, {jsonPath: .spec.notes.owner}]
      schema:
        openAPIV3Schema:
          type: object
          description: Weaves cloth.
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object, properties: {name: {type: string, maxLength: 20}}}
            spec:
              type: object
              required: [weave, width]
              properties:
                weave: {type: string, enum: [plain, twill, satin]}
                width: {type: integer, format: int32, minimum: 1, maximum: 300, default: 90}
                shuttles: {type: integer}
                selector: {x-kubernetes-int-or-string: true}
                tension: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 1.5, exclusiveMaximum: true}
                slack: {type: number, minimum: 0.5, maximum: 100.5}
                pitch: {type: number, multipleOf: 0.1}
                threads: {type: integer, multipleOf: 4}
                gear: {type: integer, enum: [1, 2, 3]}
                ratio: {type: number, enum: [1, 2.5]}
                powered: {type: boolean, default: true}
                code: {type: string, pattern: '^[a-z]+\d*$', minLength: 2, maxLength: 8}
                motto: {type: string, nullable: true, default: onward}
                finish: {type: string, nullable: true, enum: [matt, gloss]}
                speed:
                  x-kubernetes-int-or-string: true
                  anyOf: [{type: integer}, {type: string}]
                  pattern: '^\d+%$'
                  maximum: 100
                colours: {type: array, minItems: 1, maxItems: 3, x-kubernetes-list-type: set, items: {type: string}}
                knots:
                  type: array
                  x-kubernetes-list-type: set
                  items: {type: object, x-kubernetes-map-type: atomic, properties: {row: {type: integer}, tight: {type: boolean}}}
                grid: {type: array, items: {type: array, items: {type: integer, default: 0}}}
                gaps: {type: array, items: {type: string, nullable: true}}
                spools:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [slot, side]
                  items:
                    type: object
                    required: [slot]
                    properties:
                      slot: {type: integer}
                      side: {type: string, default: left}
                      fibre: {type: string, maxLength: 6}
                notes: {type: object, minProperties: 1, maxProperties: 3, additionalProperties: {type: string, maxLength: 10}}
                shifts:
                  type: object
                  additionalProperties: {type: object, default: {}, required: [hours], properties: {hours: {type: integer, default: 8}}}
                guard:
                  type: object
                  default: {height: 2, lock: pin}
                  required: [height, lock]
                  properties: {height: {type: integer}, lock: {type: string}}
                drive:
                  type: object
                  properties: {steam: {type: integer}, water: {type: integer}, belt: {type: string}}
                  oneOf: [{required: [steam]}, {required: [water]}]
                  not: {required: [belt], properties: {belt: {enum: [rope]}}}
                supplier: {type: string, anyOf: [{format: ipv4}, {format: ipv6}, {pattern: ^local}]}
                batch: {type: string, allOf: [{minLength: 3}, {not: {pattern: x}}]}
            status:
              type: object
              required: [phase]
              properties: {phase: {type: string, enum: [Idle]}, shuttles: {type: integer}}
