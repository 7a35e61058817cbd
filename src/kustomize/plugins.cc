#include "base/text.h"
#include "kustomize/format.h"
#include "kustomize/resolve.h"
#include "kustomize/transformers.h"
#include "value/edit.h"

// The built-in generators and transformers, where an object configures them.
namespace kfast::kustomize {
namespace {

Value plugin_settings(Context& context, Value object, std::string_view kind_ending) {
  const std::string_view kind = object["kind"].text();
  if (object["apiVersion"].text() != "builtin" || !kind.ends_with(kind_ending) || !format_of(kind).exists())
    return context.hand_over(object, "the plugin {} is not built into kfast", in_quotes(kind));
  return conform(context, resolve(context, object), format_of(kind), Fault::Kind::needs_program);
}

Value metadata_text(Context& context, Value settings, std::string_view key) {
  const Value value = settings["metadata"][key];
  return !value.is_set() || value.is_string() ? value : context.hand_over(value, "this is not a string");
}

void run_affix_plugin(const Stage& stage, std::string_view kind, Value settings, const FieldSpecs& specs) {
  if (!settings["fieldSpecs"].exists()) stage.context.fail(settings, "this transformer needs fieldSpecs");
  const auto affix = [&](std::string_view key) {
    return settings[key].exists() ? settings[key] : place(position(settings));
  };
  if (kind != "SuffixTransformer") add_prefix(stage, affix("prefix"), specs);
  if (kind != "PrefixTransformer") add_suffix(stage, affix("suffix"), specs);
}

}  // namespace

void run_generator_plugin(const Stage& stage, Value object) {
  Context& context = stage.context;
  Value settings = plugin_settings(context, object, "Generator");
  for (const std::string_view key : {"name", "namespace"}) {
    if (settings[key].text().empty())
      settings = with(context.arena, settings, key, metadata_text(context, settings, key));
  }
  if (settings["env"].exists()) context.hand_over(settings["env"], "kustomize may ignore `env` here");
  if (!context.failed())
    generate(stage, settings["kind"].text() == "SecretGenerator" ? "Secret" : "ConfigMap", settings, {});
}

void run_transformer_plugin(const Stage& stage, Value object) {
  Context& context = stage.context;
  const Value settings = plugin_settings(context, object, "Transformer");
  const FieldSpecs specs = read_field_specs(context, settings["fieldSpecs"]);
  if (context.failed()) return;
  const std::string_view kind = settings["kind"].text();
  if (kind == "AnnotationsTransformer") {
    add_pairs(stage, settings["annotations"], specs);
  } else if (kind == "LabelTransformer") {
    add_pairs(stage, settings["labels"], specs);
  } else if (kind == "ImageTagTransformer") {
    const Value image = settings["imageTag"];
    set_images(stage, std::span(&image, 1), specs);
  } else if (kind == "NamespaceTransformer") {
    set_namespace(stage, metadata_text(context, settings, "namespace"), specs, settings);
  } else if (kind == "PatchTransformer") {
    apply_patch(stage, settings);
  } else if (kind == "PatchJson6902Transformer") {
    apply_json_patch(stage, settings, "jsonOp");
  } else if (kind == "PatchStrategicMergeTransformer") {
    apply_strategic_patches(stage, settings["paths"].exists() ? settings["paths"] : settings,
                            settings["patches"]);
  } else if (kind == "ReplacementTransformer") {
    apply_replacements(stage, settings["replacements"]);
  } else if (kind == "ReplicaCountTransformer") {
    set_replicas(stage, settings["replica"].exists() ? settings["replica"] : settings, specs);
  } else {
    run_affix_plugin(stage, kind, settings, specs);
  }
}

}  // namespace kfast::kustomize
