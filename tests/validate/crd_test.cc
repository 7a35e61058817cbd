#include "base/text.h"
#include "support/judging.h"

namespace kfast {
namespace {

constexpr std::string_view kSoundCrd = R"(
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.a.test}
spec:
  group: a.test
  scope: Cluster
  names: {plural: things, kind: Thing}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
)";
constexpr std::string_view kEstablished =
    "status: {storedVersions: [v1], conditions: [{type: Established, status: 'True'}]}";

std::string edited_crd(std::string_view from, std::string_view to, std::string crd = std::string(kSoundCrd)) {
  EXPECT_TRUE(contains(crd, from)) << from;
  replace_all(crd, from, to);
  return crd;
}

std::string crd_with_root(std::string_view schema) { return edited_crd("{type: object}", schema); }

std::string crd_with_field(std::string_view schema) {
  return crd_with_root(fmt::format("{{type: object, properties: {{f: {}}}}}", schema));
}

std::string refused_in_schema(const std::string& crd) {
  std::string fields = refused_fields(crd);
  replace_all(fields, "spec.versions[0].schema.openAPIV3Schema.", "");
  replace_all(fields, "properties.f.", "");
  return fields;
}

TEST(Crds, NeedSoundNamesAndVersions) {
  const struct {
    std::string_view from, to, field;
  } cases[] = {
      {"Cluster", "Namespaced", ""},
      {"Cluster", "cluster", "spec.scope"},
      {"a.test", "test", "spec.group"},
      {"a.test", "a.k8s.io", "metadata.annotations"},
      {"name: things", "name: thing", "metadata.name"},
      {"Thing}", "A_Thing}", "spec.names.kind"},
      {"Thing}", "Thing, listKind: Thing}", "spec.names.listKind"},
      {"Thing}", "Thing, shortNames: [T]}", "spec.names.shortNames[0]"},
      {"name: v1", "name: v1.0", "spec.versions[0].name"},
      {"storage: true", "storage: false", "spec.versions"},
      {"served: true", "deprecationWarning: Old.", "spec.versions[0].deprecationWarning"},
      {"served: true", "deprecated: true, deprecationWarning: Ôld.", ""},
      {"served: true", R"(deprecated: true, deprecationWarning: "a\nb")",
       "spec.versions[0].deprecationWarning"},
      {"served: true", "subresources: {scale: {specReplicasPath: .a, statusReplicasPath: .status.a}}",
       "spec.versions[0].subresources.scale.specReplicasPath"},
      {"served: true", "additionalPrinterColumns: [{name: A, type: time, jsonPath: .a}]",
       "spec.versions[0].additionalPrinterColumns[0].type"},
      {"served: true", "subresources: {status: {enabled: true}}",
       "spec.versions[0].subresources.status.enabled"},
      {"served: true", "selectableFields: [{jsonPath: .a}]", "spec.versions[0].selectableFields[0].jsonPath"},
      {"{openAPIV3Schema: {type: object}}", "{}", "spec.versions[0].schema.openAPIV3Schema"},
      {"  scope", "  preserveUnknownFields: true\n  scope", "spec.preserveUnknownFields"},
      {"  scope", "  conversion: {strategy: Webhook}\n  scope", "spec.conversion.webhook"},
      {"  scope", "  conversion: {strategy: None, webhook: {clientConfig: {}}}\n  scope",
       "spec.conversion.webhook.clientConfig"},
  };
  for (const auto& [from, to, field] : cases) EXPECT_EQ(refused_fields(edited_crd(from, to)), field) << to;
}

TEST(Crds, HaveNoSelectableFieldsBefore131) {
  EXPECT_EQ(refused_fields(edited_crd("served: true", "selectableFields: [{jsonPath: .a}]"), {}, 30), "");
}

TEST(Crds, NeedAStructuralSchemaForEachField) {
  const struct {
    std::string_view schema, field;
  } cases[] = {
      {"{}", "type"},
      {"{type: int}", "type"},
      {"{type: array}", "items"},
      {"{type: array, items: {type: string, maxLength: '1'}}", "items.maxLength"},
      {"{type: array, items: {type: string, misspelt: 1}}", ""},
      {"{type: string, misspelt: 1}", "misspelt"},
      {"{type: array, items: {type: string}, uniqueItems: true}", "uniqueItems"},
      {"{type: string, pattern: '(?=a)'}", "pattern"},
      {"{type: string, pattern: '(?<name>a)'}", ""},
      {"{$ref: a}", "$ref"},
      {"{type: object, properties: {a: {type: string}}, additionalProperties: false}",
       "additionalProperties"},
      {"{type: object, additionalProperties: 1}", "additionalProperties"},
      {"{type: object, x-kubernetes-preserve-unknown-fields: false}", "x-kubernetes-preserve-unknown-fields"},
      {"{type: object, x-kubernetes-embedded-resource: true}", "x-kubernetes-embedded-resource"},
      {"{x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}", ""},
      {"{x-kubernetes-int-or-string: true, anyOf: [{type: string}, {type: integer}]}",
       "anyOf[0].type anyOf[1].type"},
      {"{x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string, id: a}]}",
       "anyOf[0].type anyOf[1].type anyOf[1].id"},
      {"{type: object, not: {properties: {a: {description: A.}}}}", "not.properties.a.description"},
      {"{type: object, oneOf: [{properties: {undeclared: {}}, additionalProperties: false}]}",
       "oneOf[0].additionalProperties"},
      {"{type: object, oneOf: [{properties: {undeclared: {}}}]}", ""},
      {"{type: string, x-kubernetes-list-type: set}", "x-kubernetes-list-type"},
      {"{type: array, x-kubernetes-list-type: set, items: {type: object}}", "items.x-kubernetes-map-type"},
      {"{type: array, x-kubernetes-list-type: map, items: {type: object}}", "x-kubernetes-list-map-keys"},
      {"{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a], items: {type: object, "
       "properties: {a: {type: string}}}}",
       "x-kubernetes-list-map-keys[0]"},
      {"{type: integer, default: a}", "default"},
      {"{type: object, default: {a: 1}}", "default.a"},
      {"{type: object, default: {}, required: [a], properties: {a: {type: integer, default: 1}}}",
       "default.a"},
      {"{type: object, additionalProperties: {type: integer, default: a}}", ""},
      {"{type: integer, default: 1, x-kubernetes-validations: [{rule: self > 1}]}", "default"},
      {"{type: integer, default: 1, x-kubernetes-validations: [{rule: self > oldSelf}]}", "default"},
      {"{type: integer, x-kubernetes-validations: [{rule: self.a}]}", "x-kubernetes-validations[0].rule"},
      {"{type: object, x-kubernetes-embedded-resource: true, properties: {kind: {type: string, default: "
       "'-'}}}",
       "properties.kind.default"},
  };
  for (const auto& [schema, field] : cases)
    EXPECT_EQ(refused_in_schema(crd_with_field(schema)), field) << schema;
}

TEST(Crds, HaveRulesOfTheirOwnForTheRoot) {
  const struct {
    std::string_view schema, field;
  } cases[] = {
      {"{x-kubernetes-preserve-unknown-fields: true}", ""},
      {"{type: string}", "type"},
      {"{type: object, nullable: true}", "nullable"},
      {"{type: object, additionalProperties: true}", "additionalProperties"},
      {"{type: object, anyOf: [{properties: {a: {}}}]}", "anyOf[0].properties.a"},
      {"{type: object, properties: {kind: {type: string, default: A}}}", "properties.kind.default"},
      {"{type: object, properties: {metadata: {type: object, properties: {name: {type: string}}}}}", ""},
      {"{type: object, properties: {metadata: {type: object, description: A.}}}", "properties.metadata"},
  };
  for (const auto& [schema, field] : cases)
    EXPECT_EQ(refused_in_schema(crd_with_root(schema)), field) << schema;

  const std::string tied = crd_with_root("{type: object, minProperties: 1}");
  EXPECT_EQ(refused_in_schema(tied), "");
  EXPECT_EQ(refused_in_schema(edited_crd("served: true", "subresources: {status: {}}", tied)),
            "minProperties");
}

TEST(Crds, KeepWhatStorageDependsOn) {
  const std::string live = fmt::format("{}{}", kSoundCrd, kEstablished);
  EXPECT_EQ(refused_fields(edited_crd("Thing}", "Thing, shortNames: [t]}"), live), "");
  EXPECT_EQ(refused_fields(edited_crd("Cluster", "Namespaced"), kSoundCrd), "");
  EXPECT_EQ(refused_fields(edited_crd("Cluster", "Namespaced"), live), "spec.scope");
  EXPECT_EQ(refused_fields(edited_crd("Thing}", "Other}"), live), "spec.names.kind");
  EXPECT_EQ(refused_fields(edited_crd("name: v1", "name: v2"), live), "spec.versions");
}

TEST(Crds, MayNotGainAPlaceholderForACertificate) {
  const std::string crd =
      edited_crd("  scope",
                 "  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: "
                 "{url: 'https://a.test', caBundle: Cg==}}}\n  scope");
  EXPECT_EQ(refused_fields(crd), "");
  EXPECT_EQ(refused_fields(crd, crd + std::string(kEstablished)), "");
  EXPECT_EQ(refused_fields(crd, fmt::format("{}{}", kSoundCrd, kEstablished)),
            "spec.conversion.webhook.clientConfig.caBundle");
}

TEST(Crds, MayStayAsFaultyAsTheyWereStored) {
  const std::string untyped = crd_with_field("{}");
  EXPECT_EQ(refused_fields(untyped, untyped), "");
  EXPECT_NE(refused_fields(untyped, kSoundCrd), "");
}

}  // namespace
}  // namespace kfast
