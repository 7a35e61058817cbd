#pragma once

#include <span>
#include <string>

#include "kustomize/field_specs.h"
#include "kustomize/resource.h"

// The steps of a build. Each takes its settings as ordinary values that conform to their format.
namespace kfast::kustomize {

/// What a step works on.
struct Stage {
  Context& context;
  ResourceSet& resources;
  const std::string& folder;  ///< That of the kustomization, from which paths count.
};

/// `options` are those of a NamespaceTransformer.
void set_namespace(const Stage& stage, Value name, const FieldSpecs& specs, Value options = {});
void add_prefix(const Stage& stage, Value prefix, const FieldSpecs& specs);
void add_suffix(const Stage& stage, Value suffix, const FieldSpecs& specs);
/// Labels or annotations.
void add_pairs(const Stage& stage, Value pairs, const FieldSpecs& specs);
void set_replicas(const Stage& stage, Value replica, const FieldSpecs& specs);
void set_images(const Stage& stage, std::span<const Value> images, const FieldSpecs& specs);

/// An entry of `patches`.
void apply_patch(const Stage& stage, Value entry);
/// The entries of `patchesStrategicMerge`, and more patches as text.
void apply_strategic_patches(const Stage& stage, Value entries, Value more = {});
/// An entry of `patchesJson6902`, which has any inline patch under `text_key`.
void apply_json_patch(const Stage& stage, Value entry, std::string_view text_key);
void apply_replacements(const Stage& stage, Value entries);

/// `kind` is ConfigMap or Secret, and `shared_options` are the `generatorOptions`.
void generate(const Stage& stage, std::string_view kind, Value entry, Value shared_options);
/// An object that configures a built-in generator or transformer, as a node.
void run_generator_plugin(const Stage& stage, Value object);
void run_transformer_plugin(const Stage& stage, Value object);

/// Finds the objects that new vars take their values from, and adds the vars to `known`.
void declare_vars(const Stage& stage, std::span<const Value> vars, std::vector<Value>& known);
void add_vars(Context& context, std::span<const Value> vars, std::vector<Value>& known);

// These run once, at the end of a build.
void add_hashes(const Stage& stage);
void update_name_references(const Stage& stage, const std::vector<NameReference>& references);
void expand_vars(const Stage& stage, std::span<const Value> vars, const FieldSpecs& specs);
/// The objects as ordinary values, in the order of the output.
std::vector<Value> finish(const Stage& stage, Value sort_options);

}  // namespace kfast::kustomize
