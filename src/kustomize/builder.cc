#include "kustomize/builder.h"

#include "base/text.h"
#include "kustomize/documents.h"
#include "kustomize/format.h"
#include "kustomize/transformers.h"

// The order of a kustomization's steps.
namespace kfast::kustomize {
namespace {

// Collects what a kustomization and its components yield.
class Builder {
 public:
  Builder(Context& context, Folders& folders) : context_(context), folders_(folders) {}

  void run(Folder& folder, const Listing& listing) {
    const Value fields = listing.kustomization.fields;
    const Stage stage{context_, resources_, folder.path};
    for (const Entry& entry : listing.resources) include(folder, entry);
    add_configuration(own_configuration(folder, fields["configurations"]));
    for (const Value entry : fields["configMapGenerator"].items())
      generate(stage, "ConfigMap", entry, fields["generatorOptions"]);
    for (const Value entry : fields["secretGenerator"].items())
      generate(stage, "Secret", entry, fields["generatorOptions"]);
    for (const Resource& plugin : plugins(folder, listing.generators))
      run_generator_plugin(stage, plugin.root);
    for (const Entry& entry : listing.components) run_component(entry);
    if (context_.failed()) return;
    transform(stage, fields);
    for (const Resource& plugin : plugins(folder, listing.transformers))
      run_transformer_plugin(stage, plugin.root);
    declare_vars(stage, fields["vars"].items(), vars_);
  }

  std::vector<Value> finish_build(const Folder& folder, Value fields) {
    const Stage stage{context_, resources_, folder.path};
    if (context_.failed()) return {};
    add_hashes(stage);
    update_name_references(stage, configuration_->name_references);
    expand_vars(stage, vars_, configuration_->vars);
    return finish(stage, fields["sortOptions"]);
  }

 private:
  void include(const Folder& folder, const Entry& entry) {
    if (context_.failed()) return;
    if (entry.folder != nullptr) {
      include_base(entry);
      resources_.check_unique(context_, entry.written);
      return;
    }
    const auto file =
        entry.found.and_then([&](const Found& found) { return context_.files.open(folder.path, found); });
    if (!file) {
      context_.fail(entry.written, "cannot read {}: {}", in_quotes(entry.written.text()),
                    file.error().message);
      return;
    }
    add_objects(read_objects(context_, entry.written, **file));
  }

  void add_objects(const std::vector<Value>& objects) {
    for (const Value object : objects) resources_.add(context_, {.root = object});
    resources_.check_unique(context_);
  }

  void include_base(const Entry& entry) {
    const Listing& listing = folders_.list(context_, *entry.folder, entry.written);
    if (listing.kustomization.is_component())
      context_.fail(entry.written, "this is a Component, which belongs under `components`");
    if (context_.failed()) return;
    const Base& base = context_.share(entry.written, entry.folder->base, [&](Context& inner) {
      Builder builder(inner, folders_);
      builder.run(*entry.folder, listing);
      return Base{std::move(builder.resources_).take(), builder.configuration_, std::move(builder.vars_)};
    });
    if (context_.failed()) return;
    for (const Resource& resource : base.resources) resources_.add(context_, resource);
    add_configuration(base.configuration);
    add_vars(context_, base.vars, vars_);
  }

  void run_component(const Entry& entry) {
    if (entry.folder == nullptr) {
      context_.fail(entry.written, "cannot use {} as a component: {}", in_quotes(entry.written.text()),
                    entry.found ? "it is not a folder" : entry.found.error().message);
    }
    // Unlike a base, a component is run again each time that it is named.
    constexpr std::size_t kMostRuns = 10'000;
    if (!context_.charge(entry.written, kMaxBuildBytes / kMostRuns)) return;
    const Listing& listing = folders_.list(context_, *entry.folder, entry.written);
    if (!listing.kustomization.is_component())
      context_.fail(entry.written, "this is not of kind Component, so it belongs under `resources`");
    run(*entry.folder, listing);
    resources_.check_unique(context_, entry.written);
  }

  SharedConfiguration own_configuration(const Folder& folder, Value paths) {
    if (paths.size() == 0) return default_configuration();
    Configuration added;
    for (const Value path : paths.items()) {
      LoadedFile* file = open_named(context_, folder.path, path);
      const Value written = file == nullptr ? Value() : read_settings(context_, path, *file);
      if (!written.is_set()) continue;
      const Value checked =
          conform(context_, written, format_of("configurations"), Fault::Kind::needs_program);
      added = merged(context_, std::move(added), read_configuration(context_, checked));
    }
    return std::make_shared<const Configuration>(merged(context_, *default_configuration(), added));
  }

  void add_configuration(const SharedConfiguration& more) {
    if (configuration_ == more) return;
    const bool is_plain_start = !configuration_ && more == default_configuration();
    configuration_ = is_plain_start
                         ? more
                         : std::make_shared<const Configuration>(
                               merged(context_, configuration_ ? *configuration_ : Configuration(), *more));
  }

  // Those that are written in the kustomization come before those in files.
  std::vector<Resource> plugins(const Folder& folder, const std::vector<Entry>& entries) {
    Builder builder(context_, folders_);
    for (const Entry& entry : entries) {
      if (is_inline_yaml(entry.written.text()))
        builder.add_objects(read_objects(context_, Text(*context_.files.sources(), entry.written)));
    }
    for (const Entry& entry : entries) {
      if (!is_inline_yaml(entry.written.text())) builder.include(folder, entry);
    }
    return context_.failed() ? std::vector<Resource>() : std::move(builder.resources_).take();
  }

  void add_labels(const Stage& stage, Value entry) {
    FieldSpecs specs = read_field_specs(context_, entry["fields"]);
    if (entry["includeSelectors"].is_true()) {
      add_field_specs(context_, specs, configuration_->common_labels);
    } else {
      if (entry["includeTemplates"].is_true())
        add_field_specs(context_, specs, configuration_->template_labels);
      add_field_specs(context_, specs, {{Gvk(), "metadata/labels", true}});
    }
    add_pairs(stage, entry["pairs"], specs);
  }

  void transform(const Stage& stage, Value fields) {
    const Configuration& specs = *configuration_;
    if (fields["patchesStrategicMerge"].size() > 0)
      apply_strategic_patches(stage, fields["patchesStrategicMerge"]);
    for (const Value entry : fields["patches"].items()) apply_patch(stage, entry);
    set_namespace(stage, fields["namespace"], specs.namespaces);
    if (!fields["namePrefix"].text().empty()) add_prefix(stage, fields["namePrefix"], specs.name_prefix);
    if (!fields["nameSuffix"].text().empty()) add_suffix(stage, fields["nameSuffix"], specs.name_suffix);
    for (const Value entry : fields["labels"].items()) add_labels(stage, entry);
    add_pairs(stage, fields["commonLabels"], specs.common_labels);
    add_pairs(stage, fields["commonAnnotations"], specs.common_annotations);
    for (const Value entry : fields["patchesJson6902"].items()) apply_json_patch(stage, entry, "patch");
    for (const Value entry : fields["replicas"].items()) set_replicas(stage, entry, specs.replicas);
    set_images(stage, fields["images"].items(), specs.images);
    set_images(stage, fields["imageTags"].items(), specs.images);
    apply_replacements(stage, fields["replacements"]);
  }

  Context& context_;
  Folders& folders_;
  ResourceSet resources_;
  SharedConfiguration configuration_;
  std::vector<Value> vars_;
};

}  // namespace

std::vector<Value> build_folder(Context& context, Folders& folders, Folder& root) {
  const Listing& listing = folders.list(context, root, {});
  const Value fields = listing.kustomization.fields;
  // That of a base has no effect.
  if (fields["buildMetadata"].size() > 0)
    context.hand_over(fields.find("buildMetadata")->key, "`buildMetadata` is not built into kfast");
  folders.check_includes(context, root);
  if (context.failed()) return {};
  Builder builder(context, folders);
  builder.run(root, listing);
  return builder.finish_build(root, fields);
}

}  // namespace kfast::kustomize
