#include "base/text.h"
#include "base/utf8.h"
#include "kustomize/documents.h"
#include "kustomize/json_patch.h"
#include "kustomize/resolve.h"
#include "kustomize/strategic_merge.h"
#include "kustomize/target.h"
#include "kustomize/transformers.h"

// Which objects a patch is for, and what kustomize does to them around the patch itself.
namespace kfast::kustomize {
namespace {

// A patch in a file of its own, or in the kustomization.
class PatchText {
 public:
  PatchText(const Stage& stage, Value path, const Text& inline_text)
      : context_(stage.context), path_(path), text_(inline_text) {
    if (path.text().empty()) return;
    file_ = open_named(context_, stage.folder, path);
    if (file_ == nullptr) return;
    text_ = file_->text();
    withhold_if_about_secrets(context_, *file_);
  }

  [[nodiscard]] bool is_list() const {
    std::string_view rest = text_.content();
    if (rest.starts_with(kByteOrderMark)) rest.remove_prefix(kByteOrderMark.size());
    for (rest = trim(rest); rest.starts_with('#') || rest.starts_with("---");)
      rest = trim(cut(rest, '\n').second);
    return rest.starts_with('[') || (rest.starts_with('-') && (rest.size() == 1 || is_space(rest[1])));
  }

  [[nodiscard]] std::vector<Value> objects() const {
    return file_ == nullptr ? read_objects(context_, text_) : read_objects(context_, path_, *file_);
  }

  [[nodiscard]] Value operations() const {
    if (file_ == nullptr) return read_operations(context_, text_);
    return context_.share(path_, file_->operations,
                          [&](Context& inner) { return read_operations(inner, text_); });
  }

 private:
  Context& context_;
  Value path_;
  Text text_;
  LoadedFile* file_ = nullptr;
};

void check_one_source(Context& context, Value entry, std::string_view text_key) {
  if (entry["path"].text().empty() == trim(entry[text_key].text()).empty())
    context.fail(entry, "a patch needs either `path` or `{}`, and not both", text_key);
}

void withhold_if_secret(Context& context, const Resource& resource, Value patch) {
  if (contains(to_lower(resource.id.gvk.kind), "secret")) withhold(context, patch);
}

std::optional<std::size_t> find_own_target(const Stage& stage, Value patch) {
  const Id id = Id::of(patch);
  const ResourceSet::Indices found = stage.resources.with_id(id);
  if (found.size() == 1) return found[0];
  if (!found.empty()) {
    stage.context.fail(patch, "this patch fits {} objects that are or were {}", found.size(), id.shown());
    return std::nullopt;
  }
  std::string hint;
  for (const std::size_t i : stage.resources.named(id.name)) {
    const Id& near = stage.resources[i].id;
    if (near.gvk.kind == id.gvk.kind)
      hint = near.gvk == id.gvk ? "; there is " + near.shown() : "; there is one with another apiVersion";
  }
  stage.context.fail(patch, "this patch is for {}, which is not among the resources{}", id.shown(), hint);
  return std::nullopt;
}

Value with_string_map(Context& context, Value patch, std::string_view key) {
  return with_metadata(context, patch, key, as_string_map(context, patch["metadata"][key]));
}

// A part of the id, written back after a patch. Unless it has quotes, its text decides its type anew.
Value restored(Value node) {
  if (text_of(node).empty()) return {};
  return style_of(node) == Style::string ? styled(node, Style::plain) : node;
}

void merge_into(const Stage& stage, std::size_t index, Value patch, Value options) {
  Context& context = stage.context;
  const bool may_rename = options["allowNameChange"].is_true();
  const bool may_change_kind = options["allowKindChange"].is_true();
  if (may_rename || may_change_kind) {
    stage.resources.remember_id(context, index);
    patch = with_string_map(context, patch, "annotations");
  }
  withhold_if_secret(context, stage.resources[index], patch);
  if (stage.resources[index].has_untyped_values)
    context.hand_over(
        patch, "kfast is not sure of the types that this patch leaves where a replacement added a number");
  if (!charge_copy(context, patch, patch, 0)) return;
  const Value old = stage.resources[index].root;
  Value root = strategic_merge(context, old, patch);
  // kustomize drops the result of replacing a whole object.
  if (patch["$patch"].text() == "replace") root = old;
  if (root.exists()) {
    const Value metadata = old["metadata"];
    if (!may_change_kind) root = with_member(context, root, "kind", old["kind"]);
    if (!may_rename) root = with_metadata(context, root, "name", restored(metadata["name"]));
    root = with_metadata(context, root, "namespace", restored(metadata["namespace"]));
  }
  stage.resources.set_root(context, index, root);
}

// On this way a patch's labels and annotations become strings, even those that are null.
void merge_into_each(const Stage& stage, const ResourceSet::Indices& targets, Value patch, Value options) {
  Context& context = stage.context;
  patch = with_string_map(context, with_string_map(context, patch, "labels"), "annotations");
  for (const std::size_t i : targets)
    merge_into(stage, i, with_member(context, patch, "apiVersion", stage.resources[i].root["apiVersion"]),
               options);
  stage.resources.check_unique(context, patch);
}

void run_operations(const Stage& stage, std::size_t index, Value operations, bool remembers_id) {
  Context& context = stage.context;
  if (context.failed()) return;
  const Resource& resource = stage.resources[index];
  const bool is_from_json = resource.root.is_shared_with(resource.after_json_patch);
  if (remembers_id) stage.resources.remember_id(context, index);
  withhold_if_secret(context, resource, operations);
  Value root = is_from_json ? resource.root : node_from_json(context, resolve(context, resource.root));
  root = apply_operations(context, root, operations, resource.id.shown());
  if (!check_identity(context, root)) return;
  root = with_string_map(context, root, "annotations");
  if (resource.has_history) root = with_history_annotation(context, root);
  stage.resources.set_root(context, index, root);
  stage.resources.notes(index).after_json_patch = root;
}

}  // namespace

void apply_patch(const Stage& stage, Value entry) {
  Context& context = stage.context;
  check_one_source(context, entry, "patch");
  const PatchText text(stage, entry["path"], Text(*context.files.sources(), entry["patch"]).trimmed());
  const std::vector<Value> patches = text.is_list() ? std::vector<Value>() : text.objects();
  const Value target = entry["target"];
  if (context.failed()) return;
  if (patches.empty()) {
    const Value operations = text.is_list() ? text.operations() : Value();
    if (!target.exists())
      context.fail(entry, "{}", text.is_list() ? "a JSON patch needs a target" : "this patch is empty");
    for (const std::size_t i : select_targets(context, stage.resources, target))
      run_operations(stage, i, operations, true);
  } else if (!target.exists()) {
    for (const Value patch : patches) {
      if (const auto index = find_own_target(stage, patch))
        merge_into(stage, *index, patch, entry["options"]);
    }
  } else if (patches.size() == 1) {
    merge_into_each(stage, select_targets(context, stage.resources, target), patches[0], entry["options"]);
  } else {
    context.fail(entry, "a patch with a target must be one document, and this has {}", patches.size());
  }
}

void apply_strategic_patches(const Stage& stage, Value entries, Value more) {
  Context& context = stage.context;
  std::vector<Value> patches;
  const auto load = [&](Value entry, bool is_inline) {
    const Text text(*context.files.sources(), is_inline ? entry : Value());
    for (const Value patch : PatchText(stage, is_inline ? Value() : entry, text).objects())
      patches.push_back(patch);
  };
  for (const Value entry : entries.items()) load(entry, is_inline_yaml(entry.text()));
  if (more.exists()) load(more, true);
  if (patches.empty()) context.fail(more.exists() ? more : entries, "these patches are all empty");
  for (const Value patch : patches) {
    if (context.failed()) return;
    if (const auto index = find_own_target(stage, patch)) merge_into_each(stage, {*index}, patch, {});
  }
}

void apply_json_patch(const Stage& stage, Value entry, std::string_view text_key) {
  Context& context = stage.context;
  if (entry["target"]["name"].text().empty()) context.fail(entry, "this patch needs a target with a name");
  check_one_source(context, entry, text_key);
  const Value operations =
      PatchText(stage, entry["path"], Text(*context.files.sources(), entry[text_key])).operations();
  if (operations.size() == 0) context.fail(entry, "this patch is empty");
  for (const std::size_t i : select_targets(context, stage.resources, entry["target"]))
    run_operations(stage, i, operations, false);
}

}  // namespace kfast::kustomize
