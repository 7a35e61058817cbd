apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.warnings.example.com}
spec:
  group: warnings.example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
  - {name: v1, served: true, storage: true, schema: &schema {openAPIV3Schema: {type: object}}}
  - {name: v1beta1, served: true, storage: false, schema: *schema, deprecated: true, deprecationWarning: Use v1.}
  - {name: v1alpha1, served: true, storage: false, schema: *schema, deprecated: true}
