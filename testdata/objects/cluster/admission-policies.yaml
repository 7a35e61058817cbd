apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: replica-limit}
spec:
  failurePolicy: Fail
  paramKind: {apiVersion: rules.example.com/v1, kind: ReplicaLimit}
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchLabels: {limited: "true"}
    objectSelector:
      matchExpressions: [{key: exempt, operator: DoesNotExist}]
    resourceRules:
      - {operations: [CREATE, UPDATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments]}
    excludeResourceRules:
      - {operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*/*"], resourceNames: [a, b]}
  matchConditions:
    - {name: has-spec, expression: has(object.spec)}
  variables:
    - {name: replicas, expression: object.spec.replicas}
    - {name: spare, expression: params.limit - variables.replicas}
  validations:
    - expression: variables.replicas <= params.limit
      message: too many replicas
      messageExpression: "'at most ' + string(params.limit)"
      reason: Invalid
  auditAnnotations:
    - {key: replicas, valueExpression: string(object.spec.replicas)}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: replica-limit}
spec:
  policyName: replica-limit
  validationActions: [Deny, Audit]
  paramRef: {name: limit, namespace: shop, parameterNotFoundAction: Allow}
  matchResources:
    namespaceSelector:
      matchLabels: {limited: "true"}
    resourceRules:
      - {operations: [CREATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments], scope: Namespaced}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: replica-warning}
spec:
  policyName: replica-limit
  validationActions: [Warn]
  paramRef:
    parameterNotFoundAction: Deny
    selector:
      matchLabels: {advisory: "true"}
