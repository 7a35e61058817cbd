#include "validate/crd/schemas.h"
#include "validate/custom/cel_rules.h"
#include "validate/custom/cel_schema.h"
#include "validate/custom/decoding.h"
#include "validate/custom/extensions.h"
#include "validate/custom/keywords.h"
#include "validate/types.h"
#include "value/edit.h"

namespace kfast::rules::crd {
namespace {

// Blames `field` for the first error that was found in a tree made from it.
bool relay_first_error(Problems& problems, const Field& field, std::string_view preface) {
  for (const Problem& problem : problems.all()) {
    if (problem.severity != Severity::error) continue;
    field.reject("{}: {}", preface, problem.message);
    return false;
  }
  return true;
}

class DefaultsCheck {
 public:
  DefaultsCheck(const Schema& object_meta, int minor) : object_meta_(object_meta), minor_(minor) {}

  // The server does not look under `additionalProperties`.
  void visit(const Field& schema, const Schema& compiled, bool is_root = false) {
    const bool is_resource = is_root || compiled.is_embedded_resource;
    if (compiled.default_value.exists()) check_default(schema, compiled, is_resource);
    if (compiled.items != nullptr) visit_inner(schema["items"], *compiled.items, std::nullopt, false);
    for (const auto [name, property] : schema["properties"].entries()) {
      visit_inner(property, *compiled.child(name), name, is_resource && custom::is_resource_key(name));
    }
  }

 private:
  using Step = std::optional<std::string_view>;  // A key, or nothing for an item.

  void visit_inner(const Field& schema, const Schema& compiled, Step step, bool is_resource_key) {
    const bool is_tracked = is_resource_key || !way_from_resource_.empty();
    if (is_tracked) way_from_resource_.push_back(step);
    visit(schema, compiled);
    if (is_tracked) way_from_resource_.pop_back();
  }

  void check_default(const Field& schema, const Schema& compiled, bool is_resource) {
    const Field field = schema["default"];
    const std::size_t errors = field.errors_so_far();
    custom::Shape shape = custom::Shape::of(&compiled);
    shape.is_resource = is_resource;
    if (!way_from_resource_.empty()) {
      check_as_part_of_resource(field);
    } else if (custom::check_decoding(field, shape, object_meta_, Severity::warning)) {
      custom::check_embedded_resources(field, compiled, is_resource);
    }
    if (field.errors_so_far() == errors) custom::check_keywords_of_default(field, compiled, minor_);
    if (field.errors_so_far() == errors && has_cel_rules(schema.value())) check_against_cel(schema);
  }

  void check_as_part_of_resource(const Field& field) {
    Value whole = field.value();
    for (std::size_t i = way_from_resource_.size() - 1; i > 0; --i) {
      const Step step = way_from_resource_[i];
      whole = step ? MapBuilder().add(*step, whole).build(arena_) : Value::of_list(arena_, {&whole, 1});
    }
    const std::string_view key = way_from_resource_.front().value_or("");
    Problems problems(whole);
    if (key != "metadata" || check_types(problems.root(), object_meta_, Severity::warning)) {
      custom::check_embedded_field(key, problems.root());
    }
    relay_first_error(problems, field, fmt::format("gives a resource a bad {}", key));
  }

  // It must pass both on a create and on an update that keeps it.
  void check_against_cel(const Field& schema) {
    const Value properties = MapBuilder().add("default", schema.value()).build(arena_);
    const CelRules rules(MapBuilder().add("type", "object").add("properties", properties).build(arena_));
    const Value holder = MapBuilder().add("default", schema.value()["default"]).build(arena_);
    for (const Value old : {Value(), holder}) {
      Problems problems(holder);
      rules.check(problems.root(), old);
      if (!relay_first_error(problems, schema["default"], "does not pass x-kubernetes-validations")) return;
    }
  }

  const Schema& object_meta_;
  int minor_;
  Arena arena_;
  std::vector<Step> way_from_resource_;  // Empty outside `apiVersion`, `kind` and `metadata`.
};

}  // namespace

void check_defaults(const Field& root, const Schema& compiled, const Schema& object_meta, int minor) {
  DefaultsCheck(object_meta, minor).visit(root, compiled, true);
}

}  // namespace kfast::rules::crd
