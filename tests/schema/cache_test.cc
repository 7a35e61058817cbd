#include "schema/known_kinds.h"
#include "support/trees.h"

namespace kfast {
namespace {

TEST(SchemaCache, EveryBuiltInKindCompilesOnce) {
  for (int minor = kOldestMinor; minor <= kNewestMinor; ++minor) {
    KnownKinds known;
    known.use_builtin(minor);
    ASSERT_GT(known.resources.all().size(), 50U);
    for (const Resource* resource : known.resources.all()) {
      const KindSchema* schema = known.schemas.find(resource->api_version(), resource->kind);
      ASSERT_NE(schema, nullptr) << resource->kind;
      EXPECT_EQ(known.schemas.find(resource->api_version(), resource->kind)->root, schema->root);
    }
  }
}

TEST(BuiltinBundle, EachLineReadsAsInTheWholeDocument) {
  for (int minor = kOldestMinor; minor <= kNewestMinor; ++minor) {
    const JsonDocument whole = JsonDocument::parse(std::string(builtin_text(minor))).value();
    if (whole["extends"].exists()) continue;
    BuiltinBundle bundle(minor);
    EXPECT_EQ(bundle.head()["resources"], whole["resources"]);
    for (const Member& one : whole["components"]["schemas"].members())
      EXPECT_EQ(bundle.definition(one.name()), one.value);
  }
}

TEST(BuiltinBundle, AdditionsComeAndGoByRelease) {
  const auto has_field = [](int minor, std::string_view field) {
    KnownKinds known;
    known.use_builtin(minor);
    return known.schemas.find("v1", "Pod")->root->child("spec")->child(field) != nullptr;
  };
  EXPECT_FALSE(has_field(34, "workloadRef"));
  EXPECT_TRUE(has_field(35, "workloadRef"));
  EXPECT_FALSE(has_field(36, "workloadRef"));
  EXPECT_TRUE(has_field(37, "schedulingGroup"));
  EXPECT_TRUE(has_field(37, "containers"));
}

TEST(BuiltinBundle, AdditionsReferToDefinitionsThatExist) {
  for (int minor = kOldestMinor; minor <= kNewestMinor; ++minor) {
    const JsonDocument whole = JsonDocument::parse(std::string(builtin_text(minor))).value();
    if (!whole["extends"].exists()) continue;
    BuiltinBundle bundle(minor);
    for (const Member& one : whole["components"]["schemas"].members()) {
      EXPECT_EQ(bundle.definition(one.name())["type"].text(), "object") << one.name();
      for (const auto& [key, property] : one.value["properties"].members()) {
        for (const Value part : {property, property["items"], property["additionalProperties"]}) {
          const Value name = part["$ref"];
          EXPECT_TRUE(!name.exists() || bundle.definition(name.text()).exists()) << name.text();
        }
      }
    }
  }
}

TEST(SchemaCache, CrdOutranksALaterDocument) {
  SchemaCache cache;
  cache.add_crd(
      Trees()("spec: {group: a.b, names: {kind: K}, versions: [{name: v1, schema: {openAPIV3Schema: {type: "
              "object}}}]}"));
  cache.add_document(JsonDocument::parse(R"({"components":{"schemas":{"K":{"type":"string",
      "x-kubernetes-group-version-kind":[{"group":"a.b","version":"v1","kind":"K"}]}}}})")
                         .value());
  EXPECT_EQ(cache.find("a.b/v1", "K")->root->type, Schema::Type::map);
}

TEST(Bundle, FirstFormatStillOpens) {
  KnownKinds known;
  known.add_bundle(read_bundle(KFAST_TESTDATA "/schemas/format-1/schemas.json").value());
  EXPECT_EQ(known.resources.find("example.com/v1", "Widget")->plural, "widgets");
  const KindSchema* widget = known.schemas.find("example.com/v1", "Widget");
  EXPECT_TRUE(widget->is_custom);
  EXPECT_EQ(widget->root->child("size")->type, Schema::Type::integer);
}

}  // namespace
}  // namespace kfast
