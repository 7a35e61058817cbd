# Rules in CEL, with only the libraries that every supported server has.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pipelines.test.kfast.dev
spec:
  group: test.kfast.dev
  scope: Namespaced
  names: {plural: pipelines, kind: Pipeline}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
            - rule: "!has(self.spec) || self.metadata.name.startsWith(self.spec.team)"
              fieldPath: .spec.team
              message: must start the name
          properties:
            spec:
              type: object
              required: [team]
              x-kubernetes-validations:
                - rule: self.least <= self.most
                  messageExpression: "'must be at most %d'.format([self.most])"
                  fieldPath: .least
                - rule: has(self.notBefore) == has(self.notAfter)
                  reason: FieldValueRequired
                - rule: "!has(self.notAfter) || self.notAfter - self.notBefore > self.?timeout.orValue(duration('1s'))"
                - rule: self.?entry__dash__point.optMap(name, self.stages.exists(s, s.name == name)).orValue(true)
                - rule: self.least >= oldSelf.least
                  message: cannot shrink
              properties:
                team:
                  type: string
                  maxLength: 20
                  x-kubernetes-validations:
                    - {rule: self == oldSelf, message: is immutable}
                    - rule: self == self.lowerAscii().trim() && !self.contains('--')
                least: {type: integer, default: 1}
                most: {type: integer, default: 5}
                notBefore: {type: string, format: date-time}
                notAfter: {type: string, format: date-time}
                timeout: {type: string, format: duration}
                entry-point: {type: string, maxLength: 20, nullable: true}
                revision:
                  type: integer
                  x-kubernetes-validations:
                    - {rule: "self > oldSelf.orValue(0) || self == oldSelf.orValue(1)", optionalOldSelf: true}
                surge:
                  x-kubernetes-int-or-string: true
                  x-kubernetes-validations:
                    - rule: "type(self) == int ? self >= 0 : self.endsWith('%') && int(self.replace('%', '')) <= 100"
                key:
                  type: string
                  format: byte
                  x-kubernetes-validations:
                    - rule: size(self) in [4, 8]
                hook:
                  type: string
                  maxLength: 200
                  x-kubernetes-validations:
                    - rule: isURL(self) && url(self).getScheme() == 'https' && url(self).getPort() != '80'
                weights:
                  type: array
                  maxItems: 8
                  items: {type: number}
                  x-kubernetes-validations:
                    - rule: self.isSorted() && self.sum() <= 1.0 && self.min() > 0
                zones:
                  type: array
                  maxItems: 8
                  x-kubernetes-list-type: set
                  items: {type: string, maxLength: 20}
                  x-kubernetes-validations:
                    - rule: sets.contains(['east', 'west', 'north'], self)
                    - rule: self + oldSelf == self
                limits:
                  type: object
                  maxProperties: 8
                  x-kubernetes-validations:
                    - rule: self.all(name, name.matches('^[a-z]+$'))
                  additionalProperties:
                    type: string
                    maxLength: 30
                    x-kubernetes-validations:
                      - rule: sign(quantity(self)) > 0 && quantity(self).isLessThan(quantity('1Ti'))
                stages:
                  type: array
                  maxItems: 8
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  x-kubernetes-validations:
                    - rule: self.all(s, !has(s.after) || s.after.all(a, a != s.name && self.exists_one(t, t.name == a)))
                  items:
                    type: object
                    required: [name]
                    x-kubernetes-validations:
                      - rule: "[has(self.script), has(self.job)].filter(given, given).size() == 1"
                      - rule: has(self.job) == has(oldSelf.job)
                    properties:
                      name: {type: string, maxLength: 20}
                      script: {type: string}
                      after:
                        type: array
                        maxItems: 4
                        items:
                          type: string
                          maxLength: 20
                          x-kubernetes-validations:
                            - rule: self.split('-').size() < 3
                      job:
                        type: object
                        x-kubernetes-embedded-resource: true
                        x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-validations:
                          - rule: self.kind == 'Job' && self.metadata.name != ''
