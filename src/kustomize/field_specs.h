#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "kustomize/kinds.h"
#include "kustomize/node.h"

namespace kfast::kustomize {

/// A field of some kinds that a transformer edits.
struct FieldSpec {
  FieldSpec(const Gvk& kinds, std::string_view field_path, bool creates_field = false);

  Gvk gvk;
  std::string path;
  std::vector<std::string> steps;
  bool creates;
  Value origin;  ///< Absent for a built-in one.
};

using FieldSpecs = std::vector<FieldSpec>;

/// The fields that hold the name of an object of some kind.
struct NameReference {
  Gvk target;
  FieldSpecs referrers;
};

/// The built-in field specs, with what `configurations` add.
struct Configuration {
  FieldSpecs name_prefix;
  FieldSpecs name_suffix;
  FieldSpecs namespaces;
  FieldSpecs common_labels;
  FieldSpecs template_labels;
  FieldSpecs common_annotations;
  FieldSpecs vars;
  FieldSpecs images;
  FieldSpecs replicas;
  std::vector<NameReference> name_references;
};

using SharedConfiguration = std::shared_ptr<const Configuration>;

const SharedConfiguration& default_configuration();
/// From a file that conforms to its format.
Configuration read_configuration(Context& context, Value file);
FieldSpecs read_field_specs(Context& context, Value list);

/// Adds those that no earlier one stands for.
void add_field_specs(Context& context, FieldSpecs& specs, const FieldSpecs& more);
Configuration merged(Context& context, Configuration first, const Configuration& second);
void sort_by_kind(Configuration& configuration);

/// The parts of a path between separators. A backslash before one makes it part of a name.
std::vector<std::string> split_path(std::string_view path, char separator);

/// Puts each node that the spec leads to through `edit`, whatever the object's kind. If the spec allows, a
/// missing one starts as `blank`, unless that is absent.
Value edit_field(Context& context, Value object, const FieldSpec& spec, Value blank,
                 const std::function<Value(Value)>& edit);
/// The same for each of the specs that is for this kind.
Value edit_fields(Context& context, Value object, const Gvk& gvk, const FieldSpecs& specs, Value blank,
                  const std::function<Value(Value)>& edit);

/// `overwrite` for a field that must hold a scalar.
Value set_scalar(Context& context, Value old, Value node);

}  // namespace kfast::kustomize
