#include "validate/custom/extensions.h"

#include <unordered_map>

#include "base/text.h"
#include "defaults/shape.h"
#include "validate/custom/earlier.h"
#include "validate/metadata.h"
#include "value/json_writer.h"

namespace kfast::custom {
namespace {

// Calls `visit` for every list and map that has a schema.
void visit_containers(const Field& field, const Schema& schema, void (*visit)(const Field&, const Schema&)) {
  visit(field, schema);
  const auto is_container = [](const Field& child) {
    return child.value().is_list() || child.value().is_map();
  };
  for (const Field item : field.items()) {
    if (is_container(item) && authored(schema.items) != nullptr) visit_containers(item, *schema.items, visit);
  }
  for (const auto [key, child] : field.entries()) {
    const Schema* inner = is_container(child) ? authored(schema.child(key)) : nullptr;
    if (inner != nullptr) visit_containers(child, *inner, visit);
  }
}

void check_unique_items(const Field& list, const Schema& schema) {
  if (schema.list_type == Schema::ListType::atomic || list.value().items().size() < 2) return;
  const bool is_set = schema.list_type == Schema::ListType::set;
  std::unordered_map<std::string, std::size_t> first_with;
  for (std::size_t index = 0; index < list.size(); ++index) {
    const Value item = list.at(index).value();
    if (!is_set && !item.is_map()) continue;
    const auto [first, is_new] =
        first_with.emplace(is_set ? to_json(item) : identity_of(item, schema.list_keys), index);
    if (is_new) continue;
    std::vector<std::string_view> keys;
    for (const Value key : schema.list_keys) keys.push_back(key.text());
    list.at(index).reject("{} item {}", is_set ? "repeats" : "has the same " + join(keys, " and ") + " as",
                          first->second);
  }
}

// At the root the server mends these; in an embedded resource it judges them.
void check_manager_entry(const Field& entry) {
  if (rules::require(entry["operation"])) rules::check_one_of(entry["operation"], {"Apply", "Update"});
  rules::check_one_of(entry["fieldsType"], {"FieldsV1"});
}

void check_resource_keys(const Field& resource) {
  if (!resource.value().is_map()) return;
  for (const std::string_view key : {"apiVersion", "kind", "metadata"})
    check_embedded_field(key, resource[key]);
}

void check_if_embedded(const Field& field, const Schema& schema) {
  if (schema.is_embedded_resource) check_resource_keys(field);
}

void check_if_embedded_as_published(const Field& field, const Schema& schema) {
  if (!schema.is_embedded_resource || !field.value().is_map()) return;
  for (const std::string_view key : {"apiVersion", "kind", "metadata"}) {
    if (key == "metadata" || field[key].is_set()) {
      check_embedded_field(key, field[key]);
    } else {
      field[key].report(Severity::warning, Rule::required_field, "is required, unless the CRD has a default");
    }
  }
}

}  // namespace

void check_published_embeddings(const Field& field, const Schema& schema) {
  visit_containers(field, schema, check_if_embedded_as_published);
}

void check_list_types(const Field& field, const Schema& schema) {
  visit_containers(field, schema, check_unique_items);
}

void check_embedded_resources(const Field& field, const Schema& schema, bool is_resource) {
  if (is_resource && !schema.is_embedded_resource) check_resource_keys(field);
  visit_containers(field, schema, check_if_embedded);
}

void check_embedded_field(std::string_view key, const Field& field) {
  if (key == "metadata") {
    rules::check_metadata(field, rules::kPathSegment, true, {.needs_name = false, .keeps_generation = true});
    for (const Field entry : field["managedFields"].items()) check_manager_entry(entry);
  } else if (!rules::require(field)) {
    return;
  } else if (key == "kind") {
    rules::check_text(field, rules::kKindName);
  } else if (std::ranges::count(field.text(), '/') > 1) {
    field.reject("must be a version, or a group and a version, such as apps/v1");
  }
}

}  // namespace kfast::custom
