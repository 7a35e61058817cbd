#include "kustomize/format.h"

#include <algorithm>

#include "base/spelling.h"
#include "base/text.h"
#include "kustomize/files.h"
#include "kustomize/table.h"
#include "value/edit.h"

namespace kfast::kustomize {
namespace {

// `*` stands for any key.
constexpr std::string_view kFormats = R"(
parts:
- &texts {"*": text}
- &gvk {group: text, version: text, kind: text}
- &id {<<: *gvk, name: text, namespace: text}
- &selector {<<: *id, labelSelector: text, annotationSelector: text}
- &specs [{<<: *gvk, path: text, create: bool}]
- &patch {path: text, patch: text, target: *selector, options: {"*": bool}}
- &image {name: text, newName: text, newTag: text, tagSuffix: text, digest: text}
- &replica {name: text, count: integer}
- &options {labels: *texts, annotations: *texts, disableNameSuffixHash: bool, immutable: bool}
- &generator {name: text, namespace: text, behavior: text, literals: [text], files: [text], envs: [text],
              env: text, options: *options}
- &part {delimiter: text, index: integer, create: bool}
- &plugin {apiVersion: text, kind: text, metadata: any}
replacement: &replacement
  source: {<<: *id, fieldPath: text, options: *part}
  sourceValue: text
  targets: [{select: *selector, reject: [*selector], fieldPaths: [text], options: *part}]
configurations:
  {namePrefix: *specs, nameSuffix: *specs, namespace: *specs, commonLabels: *specs, templateLabels: *specs,
   commonAnnotations: *specs, varReference: *specs, images: *specs, replicas: *specs,
   nameReference: [{<<: *gvk, fieldSpecs: *specs}]}
Kustomization:
  apiVersion: text
  kind: text
  metadata: {name: text, namespace: text, labels: *texts, annotations: *texts}
  resources: [text]
  bases: [text]
  components: [text]
  configurations: [text]
  generators: [text]
  transformers: [text]
  namespace: text
  namePrefix: text
  nameSuffix: text
  commonLabels: *texts
  commonAnnotations: *texts
  labels: [{pairs: *texts, includeSelectors: bool, includeTemplates: bool, fields: *specs}]
  images: [*image]
  imageTags: [*image]
  replicas: [*replica]
  patches: [*patch]
  patchesJson6902: [*patch]
  patchesStrategicMerge: [text]
  replacements: &replacements [{<<: *replacement, path: text}]
  configMapGenerator: [*generator]
  secretGenerator: [{<<: *generator, type: text}]
  generatorOptions: *options
  vars: [{name: text, objref: {<<: *id, apiVersion: text}, fieldref: {fieldPath: text}}]
  sortOptions: {order: text, legacySortOptions: {orderFirst: [text], orderLast: [text]}}
  buildMetadata: [text]
  validators: [text]
  crds: [text]
  openapi: *texts
  helmCharts: [any]
  helmChartInflationGenerator: [any]
  helmGlobals: any
AnnotationsTransformer: {<<: *plugin, annotations: *texts, fieldSpecs: *specs}
ConfigMapGenerator: {<<: [*plugin, *generator]}
ImageTagTransformer: {<<: *plugin, imageTag: *image, fieldSpecs: *specs}
LabelTransformer: {<<: *plugin, labels: *texts, fieldSpecs: *specs}
NamespaceTransformer: {<<: *plugin, unsetOnly: bool, setRoleBindingSubjects: text, fieldSpecs: *specs}
PatchJson6902Transformer: {<<: *plugin, target: *selector, path: text, jsonOp: text}
PatchStrategicMergeTransformer: {<<: *plugin, paths: [text], patches: text}
PatchTransformer: {<<: [*plugin, *patch]}
PrefixSuffixTransformer: {<<: *plugin, prefix: text, suffix: text, fieldSpecs: *specs}
PrefixTransformer: {<<: *plugin, prefix: text, fieldSpecs: *specs}
ReplacementTransformer: {<<: *plugin, replacements: *replacements}
ReplicaCountTransformer: {<<: *plugin, replica: *replica, fieldSpecs: *specs}
SecretGenerator: {<<: [*plugin, *generator], type: text}
SuffixTransformer: {<<: *plugin, suffix: text, fieldSpecs: *specs}
)";

Value::Type type_in(Value format) {
  if (!format.is_string()) return format.type();
  if (format.text() == "text") return Value::Type::string;
  return format.text() == "bool" ? Value::Type::boolean : Value::Type::integer;
}

// kustomize ignores the case of field names.
const Member* find_field(Value format, std::string_view name) {
  if (const Member* exact = format.find(name)) return exact;
  const auto found = std::ranges::find(format.members(), to_lower(name),
                                       [](const Member& field) { return to_lower(field.name()); });
  return found == format.members().end() ? nullptr : &*found;
}

Value conform_fields(Context& context, Value map, Value format, Fault::Kind wrong_type) {
  MapBuilder fields;
  std::vector<const Member*> seen;
  for (const auto& [key, value] : map.members()) {
    if (const Value any = format["*"]; any.exists()) {
      fields.add(key, conform(context, value, any, wrong_type));
      continue;
    }
    const Member* field = find_field(format, key.text());
    if (field == nullptr) {
      std::vector<std::string_view> names;
      for (const Member& one : format.members()) names.push_back(one.name());
      const std::string_view meant = nearest_name(key.text(), names);
      if (context.files.is_in_repository() && wrong_type == Fault::Kind::faulty && !meant.empty())
        return context.fail(key, "kustomize has no such field; did you mean {}?", meant);
      // A stray line of a secretGenerator can look like a key.
      const bool is_word = std::ranges::all_of(key.text(), is_letter);
      return context.hand_over(key, "kfast does not know {}",
                               is_word ? "the field " + in_quotes(key.text()) : "this field");
    }
    if (std::ranges::count(seen, field) > 0)
      return context.hand_over(key, "this field is there in two spellings");
    seen.push_back(field);
    if (value.is_set())
      fields.add(field->key.at_offset(key.offset()), conform(context, value, field->value, wrong_type));
  }
  return fields.build(context.arena).at_offset(map.offset());
}

}  // namespace

Value format_of(std::string_view name) {
  static const Table kTable(kFormats);
  return kTable.root()[name];
}

Value conform(Context& context, Value value, Value format, Fault::Kind wrong_type) {
  if (format.text() == "any" || context.failed()) return value;
  const Value::Type type = type_in(format);
  if (value.is_null()) {
    if (type == Value::Type::string) return Value::of_string("").at_offset(value.offset());
    return context.hand_over(value, "this entry is empty");
  }
  if (value.type() != type) {
    const bool wants_quotes = type == Value::Type::string && !value.is_list() && !value.is_map();
    return context.stop(wrong_type, value,
                        fmt::format("this must be {}, not {}{}", describe(type), describe(value.type()),
                                    wants_quotes ? "; put it in quotes" : ""));
  }
  if (value.is_map()) return conform_fields(context, value, format, wrong_type);
  if (!value.is_list()) return value;
  std::vector<Value> items;
  for (const Value item : value.items())
    items.push_back(conform(context, item, format.items()[0], wrong_type));
  return Value::of_list(context.arena, items).at_offset(value.offset());
}

}  // namespace kfast::kustomize
