#include "validate/custom/resource_judge.h"

#include <algorithm>

#include "base/text.h"
#include "defaults/custom.h"
#include "validate/custom/cel_rules.h"
#include "validate/custom/decoding.h"
#include "validate/custom/extensions.h"
#include "validate/custom/keywords.h"
#include "validate/metadata.h"
#include "validate/types.h"
#include "validate/warnings/server_warnings.h"
#include "value/edit.h"

namespace kfast::custom {
namespace {

// The server makes up a name before it checks the object.
Value with_generated_name(Arena& arena, Value object) {
  const Value prefix = object["metadata"]["generateName"];
  if (object["metadata"]["name"].exists() || prefix.text().empty()) return object;
  const std::string name =
      fmt::format("{}{}", prefix.text().substr(0, rules::kKeptOfGenerateName), rules::kGeneratedEnding);
  return with(arena, object, {"metadata", "name"}, Value::of_string(arena.copy(name)));
}

// The field at a path such as `.spec.replicas`, if there is one. A path through anything but maps is
// reported.
std::optional<Field> find_scale_field(Field field, std::string_view path) {
  if (path.size() < 2) return std::nullopt;
  for (const std::string_view key : split(path.substr(1), '.')) {
    if (field.is_set() && !field.value().is_map()) reject_type(field, "a map");
    if (!field.value()[key].exists()) return std::nullopt;
    field = field[key];
  }
  return field;
}

void check_scale(const Field& object, Value scale) {
  for (const std::string_view key : {"specReplicasPath", "statusReplicasPath"}) {
    const std::optional<Field> replicas = find_scale_field(object, scale[key].text());
    if (!replicas) continue;
    if (!replicas->value().is_integer()) reject_type(*replicas, "an integer");
    rules::check_range(*replicas, 0, INT32_MAX);
  }
  const std::optional<Field> selector = find_scale_field(object, scale["labelSelectorPath"].text());
  if (selector && !selector->value().is_string()) reject_type(*selector, "a string");
}

const CelRules& cel_rules_of(const KindSchema& schema) {
  CelRulesSlot& slot = *schema.cel;
  std::call_once(slot.compiled,
                 [&] { slot.rules = std::make_shared<const CelRules>(schema.root->definition); });
  return *slot.rules;
}

bool has_repeated_items(Value object, const Schema& schema) {
  Problems problems(object);
  check_list_types(problems.root(), schema);
  return problems.has_errors();
}

// Returns whether the types in all metadata are right.
bool check_as_written(const Field& object, const Stored& stored, Value live, const Resource& resource,
                      const KindSchema& schema) {
  const bool decodes = stored.lost_fields || stored.embeds_resources
                           ? check_decoding(object, Shape::of_kind(schema), *schema.metadata)
                           : check_types(object["metadata"], *schema.metadata);
  if (!decodes) return false;
  rules::check_metadata(object["metadata"], rules::kDnsSubdomain, resource.is_namespaced);
  if (live.exists()) rules::check_metadata_update(object["metadata"], live["metadata"]);
  if (stored.has_too_many_defaults)
    object.reject("the schema's defaults add over {} values, which is the limit", kMaxDefaultValues);
  return !stored.has_too_many_defaults;
}

void check_as_stored(const Field& object, const Stored& stored, Value old, const KindSchema& schema,
                     int minor) {
  const Schema& root = *schema.root;
  if (schema.crd_version.exists() && !root.definition.is_map())
    object.report(Severity::note, Rule::not_checked, "not checked: its CRD has no schema for this version",
                  "validate the CRD itself");
  const Fit fit = check_keywords(object, root, minor, {old, &root});
  if (fit == Fit::fits) check_scale(object, schema.crd_version["subresources"]["scale"]);
  if (stored.embeds_resources && schema.crd_version.exists()) check_embedded_resources(object, root);
  if (stored.embeds_resources && !schema.crd_version.exists()) check_published_embeddings(object, root);
  // An object that has repeats already may keep them, and gain more.
  if (!old.exists() || !has_repeated_items(old, root)) check_list_types(object, root);
  if (fit != Fit::misshapen) cel_rules_of(schema).check(object, old, minor);
}

}  // namespace

std::vector<Problem> check_resource(Value candidate, Value live, const Resource& resource,
                                    const KindSchema& schema, int minor) {
  Arena arena;
  const Stored stored = store(arena, candidate, schema);
  Problems written(candidate);
  if (!check_as_written(written.root(), stored, live, resource, schema)) return std::move(written.all());
  rules::warnings::check_custom_resource(written.root(), live, schema);

  const Value old = as_stored(arena, live, schema);
  Value object = with_generated_name(arena, stored.object);
  if (resource.has_status) object = with(arena, object, "status", old["status"]);
  Problems kept(object);
  check_as_stored(kept.root(), stored, old, schema, minor);

  std::vector<Problem> problems = std::move(written.all());
  for (Problem& problem : kept.all()) {
    const auto is_same = [&](const Problem& other) {
      return other.field == problem.field && other.message == problem.message;
    };
    if (std::ranges::none_of(problems, is_same)) problems.push_back(std::move(problem));
  }
  return problems;
}

}  // namespace kfast::custom
