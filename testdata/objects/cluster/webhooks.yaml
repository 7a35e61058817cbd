apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: checker}
webhooks:
  - name: pods.checker.example.com
    admissionReviewVersions: [v1, v1beta1]
    sideEffects: None
    failurePolicy: Ignore
    matchPolicy: Exact
    timeoutSeconds: 5
    clientConfig:
      caBundle: ZXhhbXBsZQ==
      service: {namespace: checker, name: checker, path: /check/pods, port: 8443}
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: [example.com, apps]
        apiVersions: [v1, v2]
        resources: [widgets, widgets/status, gadgets/*, "*/scale"]
        scope: Namespaced
    namespaceSelector:
      matchExpressions: [{key: checked, operator: In, values: ["true"]}]
    objectSelector:
      matchLabels: {checked: "true"}
    matchConditions:
      - {name: not-nodes, expression: "!('system:nodes' in request.userInfo.groups)"}
      - {name: example.com/named, expression: has(object.metadata.name)}
  - name: all.checker.example.com
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    clientConfig: {url: "https://127.0.0.1:1/check"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: injector}
webhooks:
  - name: injector.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    reinvocationPolicy: IfNeeded
    clientConfig:
      service: {namespace: injector, name: injector}
    objectSelector:
      matchLabels: {injected: "true"}
    rules:
      - {operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*", pods/exec], scope: "*"}
