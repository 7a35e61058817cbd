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

SizeRange* range_bounded_by(std::string_view keyword, Constraints& constraints) {
  if (is_one_of(keyword, {"minLength", "maxLength"})) return &constraints.characters;
  if (is_one_of(keyword, {"minItems", "maxItems"})) return &constraints.items;
  return is_one_of(keyword, {"minProperties", "maxProperties"}) ? &constraints.keys : nullptr;
}

bool add_bound(Constraints& constraints, std::string_view keyword, Value number) {
  if (keyword == "minimum") {
    constraints.minimum = number.number();
  } else if (keyword == "maximum") {
    constraints.maximum = number.number();
  } else if (keyword == "multipleOf") {
    constraints.multiple_of = number.number();
  } else if (SizeRange* range = range_bounded_by(keyword, constraints)) {
    (keyword.starts_with("min") ? range->least : range->most) = number.integer();
  } else {
    return false;
  }
  return true;
}

bool is_malformed(std::string_view keyword, Value value) {
  if (keyword == "type")
    return !value.is_string() ||
           !is_one_of(value.text(), {"object", "array", "string", "integer", "number", "boolean", ""});
  if (is_one_of(keyword, {"required", "enum"})) return !value.is_list();
  if (keyword == "properties") return !value.is_map();
  return !value.is_number() &&
         (keyword.starts_with("min") || keyword.starts_with("max") || keyword == "multipleOf");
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
  fill(schema, definitions_ ? definitions_(name) : Value());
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
  Constraints constraints;
  bool is_constrained = false;
  for (const Member& member : definition.members()) {
    if (member.value.is_null()) continue;
    add_keyword(schema, member.name(), member.value);
    is_constrained = add_constraint(constraints, member.name(), member.value) || is_constrained;
  }
  if (is_constrained) schema.constraints = &constraints_.emplace_back(std::move(constraints));
  for (const Property& property : schema.properties) {
    // Beside a reference, a default is the property's own.
    if (property.definition["default"].is_set()) schema.defaulted.push_back(&property);
  }
}

void SchemaCompiler::add_keyword(Schema& schema, std::string_view keyword, Value value) {
  if (keyword == "properties") {
    std::vector<Property> properties;
    for (const Member& member : value.members()) properties.push_back(compile_property(member));
    schema.properties = Properties(std::move(properties));
  } else if (keyword == "required") {
    for (const Value name : value.items()) schema.required.push_back(name.text());
  } else if (keyword == "items" && value.is_map()) {
    schema.items = compile(value);
  } else if (keyword == "additionalProperties" && (value.is_map() || value.is_true())) {
    schema.other_values = compile(value);
    // `true` allows any value, where an empty schema would have nulls dropped.
    if (value.is_true()) schemas_.back().is_nullable = true;
  } else if (keyword == "format") {
    schema.format = value.text();
  } else if (keyword == "default") {
    schema.default_value = value;
  } else if (keyword == "nullable") {
    schema.is_nullable = value.is_true();
  } else if (keyword == "x-kubernetes-preserve-unknown-fields") {
    schema.preserves_unknown_fields = value.is_true();
  } else if (keyword == "x-kubernetes-embedded-resource") {
    schema.is_embedded_resource = value.is_true();
  } else if (keyword == "x-kubernetes-list-type") {
    using enum Schema::ListType;
    schema.list_type = value.text() == "map" ? map : value.text() == "set" ? set : atomic;
  } else if (keyword == "x-kubernetes-list-map-keys") {
    schema.list_keys = value.items();
  }
}

bool SchemaCompiler::add_constraint(Constraints& constraints, std::string_view keyword, Value value) {
  if (is_malformed(keyword, value)) {
    constraints.malformed_keyword = keyword;
    return true;
  }
  if (value.is_number()) return add_bound(constraints, keyword, value);
  if (keyword == "enum") {
    constraints.choices = value.items();
    for (const Value choice : value.items()) {
      if (choice.is_string()) constraints.text_choices.push_back(choice.text());
      if (choice.is_integer()) constraints.integer_choices.push_back(choice.integer());
    }
    std::ranges::sort(constraints.text_choices);
    std::ranges::sort(constraints.integer_choices);
  } else if (keyword == "pattern") {
    constraints.pattern_source = value.text();
    constraints.pattern = compile_pattern(value.text());
  } else if (keyword == "exclusiveMinimum") {
    constraints.excludes_minimum = value.is_true();
  } else if (keyword == "exclusiveMaximum") {
    constraints.excludes_maximum = value.is_true();
  } else if (keyword == "additionalProperties" && value == Value::of_bool(false)) {
    constraints.forbids_other_keys = true;
  } else if (keyword == "allOf") {
    constraints.all_of = compile_each(value);
  } else if (keyword == "anyOf") {
    constraints.any_of = compile_each(value);
  } else if (keyword == "oneOf") {
    constraints.one_of = compile_each(value);
  } else if (keyword == "not") {
    constraints.excluded = compile(value);
  } else {
    return false;
  }
  return true;
}

std::vector<const Schema*> SchemaCompiler::compile_each(Value definitions) {
  std::vector<const Schema*> schemas;
  for (const Value definition : definitions.items()) schemas.push_back(compile(definition));
  return schemas;
}

// Generated CRDs repeat a few patterns, such as a quantity's, hundreds of times.
const CompiledPattern* SchemaCompiler::compile_pattern(std::string_view source) {
  const auto [entry, is_new] = patterns_.try_emplace(source);
  if (is_new) entry->second = cel::Pattern::compile(source);
  return &entry->second;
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
