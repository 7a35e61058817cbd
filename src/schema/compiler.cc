#include "schema/compiler.h"

#include "base/text.h"

namespace kfast {
namespace {

// A property with keywords of its own wraps its reference in `allOf`.
std::string_view referenced_name(Value definition) {
  const Value all_of = definition["allOf"];
  const std::string_view reference =
      (all_of.size() == 1 && all_of.is_list() && !definition["$ref"].exists() ? all_of.items()[0]
                                                                              : definition)["$ref"]
          .text();
  return reference.substr(reference.rfind('/') + 1);
}

Schema::Type type_of(Value definition) {
  using enum Schema::Type;
  if (definition["x-kubernetes-int-or-string"].is_true()) return int_or_string;
  const std::string_view name = definition["type"].text();
  if (name == "object") return map;
  if (name == "array") return list;
  if (name == "string") return string;
  if (name == "integer") return integer;
  if (name == "number") return number;
  return name == "boolean" ? boolean : any;
}

}  // namespace

const Schema* SchemaCompiler::compile(Value definition) {
  if (const std::string_view name = referenced_name(definition); !name.empty()) return compile_named(name);
  Schema& schema = schemas_.emplace_back();
  fill(schema, definition);
  return &schema;
}

const Schema* SchemaCompiler::compile_named(std::string_view name) {
  if (const auto known = named_.find(name); known != named_.end()) return known->second;
  // Known before it is filled, since a definition may refer to itself.
  Schema& schema = schemas_.emplace_back();
  named_.emplace(name, &schema);
  schema.name = name.substr(name.rfind('.') + 1);
  fill(schema, definitions_[name]);
  // The server reads these with code of their own, which their schemas do not describe.
  if (name.ends_with(".resource.Quantity")) schema.type = Schema::Type::quantity;
  if (name.ends_with(".intstr.IntOrString")) schema.type = Schema::Type::int_or_string;
  if (name.ends_with(".runtime.RawExtension") || name.ends_with(".v1.FieldsV1"))
    schema.type = Schema::Type::any;
  return &schema;
}

void SchemaCompiler::fill(Schema& schema, Value definition) {
  schema.definition = definition;
  schema.type = type_of(definition);
  schema.format = definition["format"].text();
  for (const Value name : definition["required"].items()) schema.required.push_back(name.text());
  std::vector<Property> properties;
  for (const Member& member : definition["properties"].members())
    properties.push_back(compile_property(member));
  schema.properties = Properties(std::move(properties));
  if (definition["items"].is_map()) schema.items = compile(definition["items"]);
  const Value others = definition["additionalProperties"];
  if (others.is_map() || others.is_true()) schema.other_values = compile(others);
}

Property SchemaCompiler::compile_property(const Member& member) {
  const std::string_view strategy = member.value["x-kubernetes-patch-strategy"].text();
  return {.name = member.name(),
          .schema = compile(member.value),
          .merge_key = member.value["x-kubernetes-patch-merge-key"].text(),
          .merges = contains(strategy, "merge"),
          .retains_keys = contains(strategy, "retainKeys"),
          .replaces = contains(strategy, "replace"),
          .definition = member.value};
}

}  // namespace kfast
