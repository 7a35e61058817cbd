apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: add-team}
spec:
  failurePolicy: Fail
  reinvocationPolicy: IfNeeded
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    objectSelector:
      matchLabels: {mutated: "true"}
    resourceRules:
      - {operations: [CREATE, UPDATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments]}
    excludeResourceRules:
      - {operations: [DELETE], apiGroups: [apps], apiVersions: [v1], resources: [daemonsets]}
  matchConditions:
    - {name: has-labels, expression: has(object.metadata.labels)}
  variables:
    - {name: team, expression: params.data.team}
  mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{metadata: Object.metadata{labels: {'team': variables.team}}}"
    - patchType: JSONPatch
      jsonPatch:
        expression: "[JSONPatch{op: 'add', path: '/metadata/labels/' + jsonpatch.escapeKey('a/b'), value: 'c'}]"
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: add-team}
spec:
  policyName: add-team
  paramRef: {name: teams, namespace: default, parameterNotFoundAction: Allow}
  matchResources:
    namespaceSelector:
      matchLabels: {mutated: "true"}
    resourceRules:
      - {operations: [CREATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments]}
