#include "base/text.h"
#include "defaults/shape.h"
#include "validate/crd/schemas.h"

namespace kfast::rules::crd {
namespace {

constexpr std::string_view kPreserves = "x-kubernetes-preserve-unknown-fields";
constexpr std::string_view kEmbeds = "x-kubernetes-embedded-resource";
constexpr std::string_view kIntOrString = "x-kubernetes-int-or-string";
constexpr std::string_view kBranchKeywords[] = {"allOf", "anyOf", "oneOf"};

// Where a schema stands.
struct Site {
  bool is_root = false;
  bool is_in_resource_key = false;  // Under `apiVersion`, `kind` or `metadata`.
  std::string_view bars_defaults;   // If not empty, completes "is not allowed ...".
};

void forbid_keywords(const Field& schema, std::initializer_list<std::string_view> keywords,
                     std::string_view circumstance) {
  for (const auto [keyword, field] : schema.entries()) {
    if (is_one_of(keyword, keywords) && is_given(keyword, field.value())) forbid(field, circumstance);
  }
}

// Whether the schema has a keyword that counts for its structure, apart from `keywords`. Examples and
// links do not count, nor does what the server drops as unknown.
bool says_more_than(Value schema, std::initializer_list<std::string_view> keywords) {
  const auto counts = [](std::string_view keyword) {
    return keyword.starts_with("x-kubernetes-") ||
           is_one_of(keyword, {"$ref", "$schema", "id", "uniqueItems"}) ||
           is_one_of(keyword, {"type",
                               "format",
                               "title",
                               "description",
                               "nullable",
                               "default",
                               "enum",
                               "pattern",
                               "minimum",
                               "maximum",
                               "exclusiveMinimum",
                               "exclusiveMaximum",
                               "multipleOf",
                               "minLength",
                               "maxLength",
                               "minItems",
                               "maxItems",
                               "minProperties",
                               "maxProperties",
                               "required",
                               "properties",
                               "additionalProperties",
                               "items",
                               "allOf",
                               "anyOf",
                               "oneOf",
                               "not"});
  };
  return std::ranges::any_of(schema.members(), [&](const Member& each) {
    return counts(each.name()) && !is_one_of(each.name(), keywords) && is_given(each.name(), each.value);
  });
}

// In an alternative, the server takes `additionalProperties: false` for nothing.
bool speaks_of_other_keys(Value branch) {
  return branch["additionalProperties"].is_map() || branch["additionalProperties"].is_true();
}

// What holds for every schema, in an alternative or not.
void check_common_keywords(const Field& schema, const Schema& compiled) {
  forbid_keywords(
      schema,
      {"$ref", "$schema", "id", "definitions", "dependencies", "patternProperties", "additionalItems"},
      "in a CRD");
  if (schema["uniqueItems"].is_true()) {
    schema["uniqueItems"].report(Severity::error, Rule::invalid_value, "cannot be true in a CRD",
                                 "use x-kubernetes-list-type: set");
  }
  if (schema[kPreserves].is_set() && !schema[kPreserves].is_true())
    schema[kPreserves].reject("must be true, or left out");
  if (!schema["items"].value().items().empty())
    schema["items"].reject("must be one schema, not a list of them");
  const Field others = schema["additionalProperties"];
  if (!schema["properties"].is_empty() && !others.is_true()) forbid(others, "beside properties");
  const CompiledPattern* pattern = compiled.constraints == nullptr ? nullptr : compiled.constraints->pattern;
  if (pattern != nullptr && !pattern->has_value() && pattern->error().is_certain) {
    schema["pattern"].report(Severity::error, Rule::invalid_value, pattern->error().message,
                             "the syntax is RE2's, without lookaround or backreferences");
  }
}

// The one place where an alternative may name a type.
bool is_integer_or_string(Value branches) {
  const auto is_just = [](Value branch, std::string_view type) {
    return branch["type"].text() == type && !says_more_than(branch, {"type", "additionalProperties"}) &&
           !speaks_of_other_keys(branch);
  };
  return branches.items().size() == 2 && is_just(branches.items()[0], "integer") &&
         is_just(branches.items()[1], "string");
}

void check_branch(const Field& branch, const Schema* compiled, bool may_offer_types);

void check_branches_of(const Field& schema, const Schema& compiled, bool is_outermost, bool may_offer_types) {
  if (compiled.constraints == nullptr) return;
  const Constraints& branches = *compiled.constraints;
  for (std::size_t i = 0; i < branches.all_of.size(); ++i)
    check_branch(schema["allOf"].at(i), branches.all_of[i], is_outermost && i == 0);
  for (std::size_t i = 0; i < branches.one_of.size(); ++i)
    check_branch(schema["oneOf"].at(i), branches.one_of[i], false);
  check_branch(schema["not"], branches.excluded, false);
  if (may_offer_types && is_integer_or_string(schema["anyOf"].value())) return;
  for (std::size_t i = 0; i < branches.any_of.size(); ++i)
    check_branch(schema["anyOf"].at(i), branches.any_of[i], false);
}

void check_branch(const Field& branch, const Schema* compiled, bool may_offer_types) {
  constexpr std::string_view kInBranch = "under allOf, anyOf, oneOf or not";
  if (compiled == nullptr) return;
  check_common_keywords(branch, *compiled);
  forbid_keywords(branch,
                  {"type", "default", "title", "description", "nullable", kPreserves, kEmbeds, kIntOrString,
                   "x-kubernetes-list-type", "x-kubernetes-list-map-keys", "x-kubernetes-map-type",
                   "x-kubernetes-validations"},
                  kInBranch);
  if (speaks_of_other_keys(branch.value())) forbid(branch["additionalProperties"], kInBranch);
  if (branch["properties"]["metadata"].value().exists())
    branch["properties"]["metadata"].reject(Rule::forbidden_field, "is not allowed {}", kInBranch);
  check_branches_of(branch, *compiled, false, may_offer_types);
  check_branch(branch["items"], compiled->items, false);
  for (const auto [name, property] : branch["properties"].entries())
    check_branch(property, compiled->child(name), false);
}

// The alternatives of the root may speak only of fields that `outside` declares.
void check_branches_are_declared(const Field& schema, Value outside);

void check_is_declared(const Field& branch, Value outside) {
  if (!outside.exists()) return branch.reject("must also be declared outside allOf, anyOf, oneOf and not");
  check_branches_are_declared(branch, outside);
  if (branch["items"].value().is_map()) check_is_declared(branch["items"], outside["items"]);
  for (const auto [name, property] : branch["properties"].entries())
    check_is_declared(property, outside["properties"][name]);
}

void check_branches_are_declared(const Field& schema, Value outside) {
  for (const std::string_view keyword : kBranchKeywords) {
    for (const Field branch : schema[keyword].items()) check_is_declared(branch, outside);
  }
  if (schema["not"].is_set()) check_is_declared(schema["not"], outside);
}

void check_declared_type(const Field& schema, const Site& site) {
  const Field type = schema["type"];
  const bool embeds = schema[kEmbeds].is_true();
  if (schema[kIntOrString].is_true())
    forbid_keywords(schema, {kPreserves, kEmbeds}, "beside x-kubernetes-int-or-string");
  if (type.is_empty() && !embeds) {
    if (!schema[kIntOrString].is_true() && !schema[kPreserves].is_true()) require(type);
  } else if (type.text() != "object" && (embeds || site.is_root)) {
    type.reject("must be object for a resource");
  } else if (type.text() == "null") {
    type.report(Severity::error, Rule::invalid_value, "cannot be null", "use nullable: true");
  } else if (type.text() == "array" && !schema["items"].value().is_map()) {
    schema["items"].reject("must give the schema of the array's items");
  } else {
    check_one_of(type, {"object", "array", "string", "integer", "number", "boolean"});
  }
}

void check_resource_schema(const Field& schema) {
  forbid(schema["additionalProperties"], "for a resource");
  for (const std::string_view key : {"apiVersion", "kind", "metadata"}) {
    const Field property = schema["properties"][key];
    const std::string_view type = key == "metadata" ? "object" : "string";
    if (property.value().exists() && property["type"].text() != type)
      property["type"].reject("must be {}", type);
  }
  if (schema[kEmbeds].is_true() && !schema[kPreserves].is_true() && schema["properties"].is_empty()) {
    schema[kEmbeds].reject("needs properties or x-kubernetes-preserve-unknown-fields beside it");
  }
}

void check_root_metadata(const Field& metadata) {
  if (says_more_than(metadata.value(), {"type", "properties", "default"}))
    metadata.reject(Rule::forbidden_field, "may have only a type and properties");
  for (const auto [name, property] : metadata["properties"].entries()) {
    if (!is_one_of(name, {"name", "generateName"}))
      property.reject(Rule::forbidden_field,
                      "is not allowed: of metadata, only name and generateName may be narrowed");
  }
}

void check_node(const Field& schema, const Schema* compiled, const Site& site) {
  if (compiled == nullptr) return;
  check_common_keywords(schema, *compiled);
  if (schema["$ref"].is_set()) return;
  check_declared_type(schema, site);
  check_collection_keywords(schema);
  check_branches_of(schema, *compiled, true, true);
  if (!site.bars_defaults.empty()) forbid(schema["default"], site.bars_defaults);
  if (site.is_in_resource_key) forbid_keywords(schema, {kEmbeds}, "inside apiVersion, kind or metadata");
  const bool is_resource = site.is_root || schema[kEmbeds].is_true();
  if (is_resource) check_resource_schema(schema);

  const Site inside{false, site.is_in_resource_key, site.bars_defaults};
  check_node(schema["items"], compiled->items, inside);
  if (schema["additionalProperties"].value().is_map()) {
    check_node(schema["additionalProperties"], compiled->other_values,
               site.is_in_resource_key ? Site{false, true, "for the values of a map in metadata"} : inside);
  }
  const Site in_key{false, true,
                    site.is_root ? "in the root's apiVersion, kind or metadata" : site.bars_defaults};
  for (const auto [name, property] : schema["properties"].entries()) {
    check_node(property, compiled->child(name),
               is_resource && custom::is_resource_key(name) ? in_key : inside);
  }
}

}  // namespace

void check_structure(const Field& root, const Schema& compiled) {
  check_node(root, &compiled, {.is_root = true});
  forbid_keywords(root, {"nullable"}, "at the root");
  check_root_metadata(root["properties"]["metadata"]);
  check_branches_are_declared(root, root.value());
}

}  // namespace kfast::rules::crd
