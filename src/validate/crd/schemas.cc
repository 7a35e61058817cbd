#include "validate/crd/schemas.h"

#include "base/text.h"
#include "schema/compiler.h"
#include "validate/types.h"

namespace kfast::rules::crd {
namespace {

const Schema* schema_at(const Schema* schema, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (schema != nullptr && schema->items != nullptr) schema = schema->items;
    if (schema != nullptr) schema = schema->child(key);
  }
  return schema;
}

// The server reads these two with code of its own, which overlooks unknown keywords at any depth.
bool check_loose_keywords(const Field& schema, const Schema& props) {
  bool decodes = true;
  for (const std::string_view keyword : {"items", "additionalProperties"}) {
    const Field inner = schema[keyword];
    if (inner.value().is_map()) {
      decodes = check_types(inner, props, Severity::warning) && check_keyword_types(inner, props) && decodes;
    } else if (keyword == "additionalProperties" && inner.is_set() && !inner.value().is_bool()) {
      reject_type(inner, "a map or a boolean");
      decodes = false;
    }
  }
  return decodes;
}

}  // namespace

bool is_given(std::string_view keyword, Value value) {
  const bool counts_when_zero = is_one_of(
      keyword, {"default", "$ref", "not", "items", "additionalItems", "additionalProperties", "dependencies",
                "x-kubernetes-preserve-unknown-fields", "x-kubernetes-list-type", "x-kubernetes-map-type"});
  if (counts_when_zero || value.is_number()) return value.is_set();
  return value.is_true() || value.size() > 0 || !value.text().empty();
}

bool check_keyword_types(const Field& schema, const Schema& props) {
  bool decodes = check_loose_keywords(schema, props);
  const auto descend = [&](const Field& inner) { decodes = check_keyword_types(inner, props) && decodes; };
  for (const auto [name, property] : schema["properties"].entries()) descend(property);
  for (const std::string_view keyword : {"allOf", "anyOf", "oneOf"}) {
    for (const Field branch : schema[keyword].items()) descend(branch);
  }
  if (schema["not"].is_set()) descend(schema["not"]);
  return decodes;
}

bool check_schema(const Field& root, const Subject& crd) {
  const Schema* props = schema_at(crd.schema, {"spec", "versions", "schema", "openAPIV3Schema"});
  const Schema* object_meta = schema_at(crd.schema, {"metadata"});
  if (props == nullptr || object_meta == nullptr || !check_keyword_types(root, *props)) return false;

  const std::size_t errors = root.errors_so_far();
  SchemaCompiler compiler;
  const Schema& compiled = *compiler.compile(root.value());
  check_structure(root, compiled);
  if (root.errors_so_far() == errors) check_defaults(root, compiled, *object_meta, crd.minor);
  return root.errors_so_far() == errors;
}

void check_root_beside_status(const Field& root) {
  for (const std::string_view keyword :
       {"allOf", "anyOf", "oneOf", "not", "enum", "default", "minProperties", "maxProperties",
        "x-kubernetes-embedded-resource", "x-kubernetes-int-or-string", "x-kubernetes-map-type"}) {
    if (is_given(keyword, root[keyword].value()))
      forbid(root[keyword], "at the root while status is a subresource");
  }
}

}  // namespace kfast::rules::crd
