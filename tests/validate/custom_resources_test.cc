#include "defaults/custom.h"
#include "support/judging.h"
#include "validate/custom/formats.h"

namespace kfast {
namespace {

// A kind with a given schema, defined by a CRD.
class Things {
 public:
  explicit Things(std::string_view spec, std::string_view others = "", std::string_view subresources = "{}") {
    known.add_crd(
        trees(fmt::format("{{spec: {{group: a.test, scope: Cluster, names: {{kind: Thing, plural: things}}, "
                          "versions: [{{name: v1, "
                          "served: true, subresources: {}, schema: {{openAPIV3Schema: {{type: object, "
                          "properties: {{spec: {}, {}}}}}}}}}]}}}}",
                          subresources, spec, others)));
  }

  static std::string with(std::string_view fields, std::string_view metadata = "{name: a}") {
    return fmt::format("{{apiVersion: a.test/v1, kind: Thing, metadata: {}, {}}}", metadata, fields);
  }
  static std::string with_spec(std::string_view spec) { return with(fmt::format("spec: {}", spec)); }

  std::string refused(std::string_view object, std::string_view live = {}) {
    return refused_fields(judge_yaml(known, object, live));
  }
  Value stored(std::string_view object) {
    return as_stored(trees.arena, trees(object), *known.schemas.find("a.test/v1", "Thing"));
  }

  KnownKinds known;
  Trees trees;
};

constexpr std::string_view kStrings = "{type: array, items: {type: string}}";
constexpr std::string_view kEmbedded =
    "{type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}";
constexpr std::string_view kListByKeys =
    "{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a, b], items: {type: object, "
    "properties: {a: {type: integer}, b: {type: string, default: x}, c: {type: integer, maximum: 5}}}}";
constexpr std::string_view kSetOfIntegers =
    "{type: array, x-kubernetes-list-type: set, items: {type: integer}}";

TEST(CustomResources, AreHeldToEachKeyword) {
  const struct {
    std::string_view schema, good, bad, field = "spec";
  } cases[] = {
      {"{type: integer}", "2.0", "2.5"},
      {"{type: integer, format: int64}", "9999999999", "1e19"},
      {"{type: number}", "2", "'2'"},
      {"{type: boolean}", "null", "0"},
      {"{x-kubernetes-int-or-string: true}", "a", "true"},
      {"{type: string, enum: [a], nullable: true}", "a", "null"},
      {"{x-kubernetes-int-or-string: true, enum: [A]}", "65", "66"},
      {"{type: string, maxLength: 2}", "éé", "abc"},
      {"{type: string, minLength: 2}", "ab", "é"},
      {"{type: string, pattern: 'b+'}", "abc", "ac"},
      {"{type: string, format: date}", "[]", "soon"},
      {"{type: string, format: unheard-of}", "soon", "[]"},
      {"{type: number, minimum: 0.5}", "0", "0.4"},
      {"{type: number, maximum: 1, exclusiveMaximum: true}", "0.9", "1"},
      {"{type: number, minimum: 1, exclusiveMinimum: true}", "1.1", "1"},
      {"{type: number, multipleOf: 0.1}", "0.7", "0.75"},
      {"{type: integer, multipleOf: 3}", "-9", "10"},
      {"{type: array, items: {type: string}, minItems: 1}", "[a]", "[]"},
      {"{type: array, items: {type: string}, maxItems: 1}", "[a]", "[a, b]"},
      {kStrings, "[]", "[a, null]", "spec[1]"},
      {kStrings, "[a]", "{a: 1, b: 2}"},
      {"{type: object, additionalProperties: {type: string}, maxProperties: 1}", "{a: x, b: null}",
       "{a: x, b: z}"},
      {"{type: object, additionalProperties: false}", "{}", "{a: 1}", "spec.a"},
      {"{type: object, additionalProperties: true}", "{a: [1]}", "{a: {b: 1}}", "spec.a.b"},
      {"{type: object, required: [a], properties: {a: {type: string}}}", "{a: ''}", "{a: null}", "spec.a"},
      {"{type: object, required: [a], properties: {a: {type: string, default: x}}}", "{}", "{b: null}",
       "spec.b"},
      {"{type: object, properties: {'': {type: string}}}", "{'': a}", "{b: a}", "spec.b"},
      {"{type: integer, allOf: [{minimum: 1}, {maximum: 2}]}", "2", "3"},
      {"{type: integer, anyOf: [{maximum: 1}, {minimum: 5}]}", "5", "3"},
      {"{type: integer, oneOf: [{maximum: 5}, {minimum: 5}]}", "6", "5"},
      {"{type: integer, not: {enum: [3]}}", "2", "3"},
      {"{type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: object}}}",
       "{b: {c: 1}}", "{a: {c: 1}}", "spec.a.c"},
      {kSetOfIntegers, "[1, 2]", "[1, 2, 1]", "spec[2]"},
      {kListByKeys, "[{a: 1}, {a: 1, b: z}]", "[{a: 1}, {a: 1, b: x}]", "spec[1]"},
      {kEmbedded, "{apiVersion: v1, kind: A, any: 1}", "{apiVersion: v1}", "spec.kind"},
      {kEmbedded, "{apiVersion: a/v1, kind: A}", "{apiVersion: a/b/c, kind: A}", "spec.apiVersion"},
      {kEmbedded, "{apiVersion: v1, kind: A, metadata: {name: 'A:'}}",
       "{apiVersion: v1, kind: A, metadata: {nam: a}}", "spec.metadata.nam"},
      {kEmbedded, "{apiVersion: v1, kind: A, metadata: null}",
       "{apiVersion: v1, kind: A, metadata: {labels: {a: '-'}}}", "spec.metadata.labels.a"},
      {"{type: object, properties: {a: {type: integer, default: 1}}, x-kubernetes-validations: [{rule: "
       "self.a == 1}]}",
       "{}", "{a: 2}"},
  };
  for (const auto& [schema, good, bad, field] : cases) {
    Things things(schema);
    EXPECT_EQ(things.refused(Things::with_spec(good)), "") << schema << " on " << good;
    EXPECT_EQ(things.refused(Things::with_spec(bad)), field) << schema << " on " << bad;
  }
}

TEST(CustomResources, KeepToTheRangeOfTheirFormatInNewerReleases) {
  const struct {
    std::string_view schema, value;
    bool fits;
  } cases[] = {
      {"{type: integer, format: int32}", "-2147483648", true},
      {"{type: integer, format: int32}", "2147483648", false},
      {"{type: integer, format: int32, maximum: 4294967295}", "1", false},
      {"{type: integer, format: uint32}", "4294967296", true},
      {"{type: number, format: int32}", "4294967296", true},
      {"{type: number, format: float}", "3.4e38", true},
      {"{type: number, format: float}", "3.5e38", false},
  };
  for (const auto& [schema, value, fits] : cases) {
    Things things(schema);
    things.known.minor = 35;
    EXPECT_EQ(things.refused(Things::with_spec(value)), "") << schema;
    things.known.minor = 36;
    EXPECT_EQ(things.refused(Things::with_spec(value)), fits ? "" : "spec") << schema << " " << value;
  }
}

TEST(CustomResources, HaveFormatsAsTheServerReadsThem) {
  const struct {
    std::string_view name, good, bad;
  } cases[] = {
      {"bsonobjectid", "65a1b2c3d4e5f60718293a4b", "65a1"},
      {"byte", "YQ==", ""},
      {"cidr", "010.0.0.1/8", "10.0.0.0/33"},
      {"creditcard", "4111 1111 1111 1111", "4111 1111 1111 1112"},
      {"date", "2028-02-29", "2030-02-29"},
      {"date-time", "2030-01-02t15:04:05z", "2030-01-02T15:04:05"},
      {"duration", "3 days", "3 years"},
      {"email", "Ada <a@b>", "a..b@c"},
      {"hexcolor", "f80", "#ff80"},
      {"hostname", "my-host.example", "my-host"},
      {"ipv4", "010.0.0.1", "10.0.0"},
      {"ipv6", "::1", "10.0.0.1"},
      {"isbn10", "080442957X", "0804429571"},
      {"isbn13", "978-0-306-40615-7", "978-0-306-40615-8"},
      {"mac", "0200.5e10.0001", "02:00:5e:10:00"},
      {"rgbcolor", "rgb( 1, 2,255)", "rgb(1,2,256)"},
      {"ssn", "000-12-3456", "000123456"},
      {"uri", "/a", "example.com"},
      {"uuid4", "0F8FAD5BD9CB469FA16570867728950E", "0f8fad5b-d9cb-469f-7165-70867728950e"},
  };
  for (const auto& [name, good, bad] : cases) {
    EXPECT_TRUE(custom::find_format(name)->holds(good)) << good;
    EXPECT_FALSE(custom::find_format(name)->holds(bad)) << bad;
  }
}

TEST(CustomResources, AreStoredPrunedAndWithDefaults) {
  const struct {
    std::string_view schema, written, stored;
  } cases[] = {
      {"{type: object, properties: {a: {type: string}}}", "{a: null, b: 1}", "{}"},
      {"{type: object, properties: {a: {type: string, nullable: true, default: x}}}", "{a: null}",
       "{a: null}"},
      {"{type: object, default: {}, properties: {a: {type: integer, default: 1}}}", "null", "{a: 1}"},
      {"{type: array, items: {type: integer, default: 1}}", "[2, null, 3]", "[2, 1, 3]"},
      {"{type: object, additionalProperties: {type: integer, default: 1}}", "{a: null}", "{a: 1}"},
      {"{x-kubernetes-preserve-unknown-fields: true}", "[{a: null}]", "[{a: null}]"},
      {kEmbedded, "{metadata: {creationTimestamp: null, annotations: {}, labels: {a: null}}}",
       "{metadata: {labels: {a: ''}}}"},
  };
  for (const auto& [schema, written, stored] : cases) {
    Things things(schema);
    EXPECT_EQ(things.stored(Things::with_spec(written)), things.trees(Things::with_spec(stored))) << schema;
  }
}

TEST(CustomResources, MayKeepWhatAStricterSchemaRefuses) {
  constexpr std::string_view kPair =
      "{type: object, properties: {a: {type: integer, maximum: 5}, b: {type: integer}}}";
  const struct {
    std::string_view schema, live, changed, field;
  } cases[] = {
      {kPair, "{a: 9, b: 1}", "{a: 9, b: 2}", ""},
      {kPair, "{a: 9}", "{a: 8}", "spec.a"},
      {"{type: object, additionalProperties: {type: integer}, not: {properties: {a: {maximum: 5}}}}",
       "{a: 9, b: 1}", "{a: 9, b: 2}", ""},
      {"{type: object, additionalProperties: {type: integer}, allOf: [{properties: {a: {maximum: 5}}}]}",
       "{a: 9, b: 1}", "{a: 9, b: 2}", "spec.a"},
      {"{type: object, required: [a], properties: {b: {type: integer}}}", "{b: 1}", "{b: 2}", "spec.a"},
      {kListByKeys, "[{a: 1, c: 9}]", "[{a: 2}, {a: 1, c: 9}]", ""},
      {kListByKeys, "[{a: 1, c: 9}]", "[{a: 2, c: 9}]", "spec[0].c"},
      {kListByKeys, "[{c: 9}]", "[{c: 9}]", "spec[0].c"},
      {"{x-kubernetes-preserve-unknown-fields: true, required: [a]}", "{b: 1}", "{b: 1}", "spec.a"},
      {kStrings, "[1]", "[1]", ""},
      {kStrings, "[1]", "[1, a]", "spec[0]"},
      {kSetOfIntegers, "[1, 1]", "[2, 2]", ""},
      {kSetOfIntegers, "[1]", "[2, 2]", "spec[1]"},
  };
  for (const auto& [schema, live, changed, field] : cases) {
    const std::string object =
        Things::with(fmt::format("spec: {}", changed), "{name: a, labels: {new: label}}");
    EXPECT_EQ(Things(schema).refused(object, Things::with_spec(live)), field) << live << " to " << changed;
  }
}

TEST(CustomResources, LoseTheirStatusOnlyIfItIsASubresource) {
  constexpr std::string_view kStatus = "status: {type: object, properties: {a: {type: integer}}}";
  EXPECT_EQ(Things(kStrings, kStatus).refused(Things::with("status: {a: x}")), "status.a");
  EXPECT_EQ(Things(kStrings, kStatus, "{status: {}}").refused(Things::with("status: {a: x}")), "");
  EXPECT_EQ(Things(kStrings, kStatus, "{status: {}}").refused(Things::with("status: {b: x}")), "status.b");
}

TEST(CustomResources, NeedACountWhereTheyScale) {
  Things things("{x-kubernetes-preserve-unknown-fields: true}", "",
                "{scale: {specReplicasPath: .spec.count}}");
  EXPECT_EQ(things.refused(Things::with_spec("{}")), "");
  for (const std::string_view spec : {"{count: -1}", "{count: '1'}", "{count: 2147483648}"}) {
    EXPECT_EQ(things.refused(Things::with_spec(spec)), "spec.count") << spec;
  }
}

TEST(CustomResources, HaveTheirMetadataChecked) {
  Things things(kStrings, "metadata: {type: object, properties: {name: {type: string, maxLength: 8}}}");
  EXPECT_EQ(things.refused(Things::with("", "{generateName: ab-}")), "");
  for (const std::string_view metadata :
       {"{name: A}", "{name: far-too-long}", "{generateName: long-}", "{name: 1}"}) {
    EXPECT_EQ(things.refused(Things::with("", metadata)), "metadata.name") << metadata;
  }
}

TEST(CustomResources, GetMessagesThatSayWhatToDo) {
  const struct {
    std::string_view schema, spec, message, hint;
  } cases[] = {
      {"{type: object, properties: {replicas: {type: integer}}}", "{replica: 1}", "unknown field",
       "did you mean replicas?"},
      {"{type: string, enum: [mysql, redis]}", "Redis", "\"Redis\" is not one of mysql, redis",
       "did you mean redis?"},
      {"{type: object, anyOf: [{required: [a]}, {required: [b]}]}", "{}",
       "fits none of the schema's alternatives (a: is required; or b: is required)", ""},
      {kListByKeys, "[{a: 1}, {a: 1}]", "has the same a and b as item 0", ""},
  };
  for (const auto& [schema, spec, message, hint] : cases) {
    Things things(schema);
    const std::vector<Finding> findings = judge_yaml(things.known, Things::with_spec(spec));
    ASSERT_EQ(findings.size(), 1U) << spec;
    EXPECT_EQ(findings[0].message, message);
    EXPECT_EQ(findings[0].hint, hint);
  }
}

TEST(CustomResources, StopAtDefaultsThatMultiply) {
  std::string schema = "{type: integer, default: 1}";
  for (int depth = 0; depth < 40; ++depth)
    schema = fmt::format("{{type: array, default: [null, null], items: {}}}", schema);
  Things things(schema);
  const std::vector<Finding> findings = judge_yaml(things.known, Things::with(""));
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].message, "the schema's defaults add over 1000000 values, which is the limit");
}

TEST(CustomResources, AreJudgedByAPublishedSchemaToo) {
  const auto refused = [](std::string_view definition, std::string_view object) {
    KnownKinds known;
    known.resources.add({"a.test", "v1", "Thing", "things"});
    Trees trees;
    const Value document = trees(fmt::format(
        "{{resources: [{{group: a.test, version: v1, kind: Thing, custom: true}}], components: {{schemas: {{"
        "meta.v1.ObjectMeta: {{type: object, properties: {{uid: {{type: string, default: ''}}}}}}, "
        "test.a.v1.Thing: {{type: object, x-kubernetes-group-version-kind: [{{group: a.test, version: v1, "
        "kind: Thing}}], {}}}}}}}}}",
        definition));
    known.schemas.add_document(JsonDocument::parse(to_json(document)).value());
    return refused_fields(judge_yaml(known, object));
  };
  constexpr std::string_view kFields =
      "properties: {metadata: {allOf: [{$ref: '#/components/schemas/meta.v1.ObjectMeta'}]}, spec: {type: "
      "integer}}";
  EXPECT_EQ(refused(kFields, Things::with("spec: 1", "{name: a, labels: {a: null}}")), "");
  EXPECT_EQ(refused(kFields, Things::with("spec: a, other: 1")), "spec other");
  // A default for these two is not published.
  constexpr std::string_view kEmbedding =
      "properties: {spec: {type: object, x-kubernetes-embedded-resource: true, required: [kind, "
      "apiVersion]}}";
  EXPECT_EQ(refused(kEmbedding, Things::with("spec: {kind: A}")), "");
  EXPECT_EQ(refused(kEmbedding, Things::with("spec: {kind: '-'}")), "spec.kind");
  // What a server publishes for a CRD from before pruning.
  EXPECT_EQ(refused("", Things::with("spec: a, other: 1")), "");
}

}  // namespace
}  // namespace kfast
