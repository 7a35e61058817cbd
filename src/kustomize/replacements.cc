#include <re2/re2.h>

#include "base/text.h"
#include "kustomize/documents.h"
#include "kustomize/field_path.h"
#include "kustomize/format.h"
#include "kustomize/resolve.h"
#include "kustomize/target.h"
#include "kustomize/transformers.h"

namespace kfast::kustomize {
namespace {

constexpr std::string_view kNamePath = "metadata.name";

// Unlike a patch's target, this takes names as they are, and finds an object that can have no namespace in
// `default`.
bool is_selected_by(const Resource& resource, Value selector) {
  const Gvk gvk = Gvk::of(selector);
  const std::string_view name = selector["name"].text();
  const std::string_view scope = selector["namespace"].text();
  const auto matches = [&](const Id& id) {
    return gvk.selects(id.gvk) && (name.empty() || name == id.name) && (scope.empty() || scope == id.scope);
  };
  const std::string_view written = resource.namespace_name();
  return matches({resource.id.gvk, resource.id.name, written.empty() ? "default" : written}) ||
         std::ranges::any_of(resource.earlier_ids, matches);
}

ResourceSet::Indices selected_by(ResourceSet& resources, Value selector) {
  const std::string_view name = selector["name"].text();
  const std::string_view scope = selector["namespace"].text();
  ResourceSet::Indices found = name.empty()    ? resources.all()
                               : scope.empty() ? resources.named(name)
                                               : resources.named(name, scope);
  if (!name.empty() && !scope.empty()) {
    ResourceSet::Indices both;
    std::ranges::set_union(found, resources.named(name, kClusterScope), std::back_inserter(both));
    found = std::move(both);
  }
  std::erase_if(found, [&](std::size_t i) { return !is_selected_by(resources[i], selector); });
  return found;
}

std::vector<std::string_view> split_at(std::string_view text, std::string_view delimiter) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; (at = text.find(delimiter)) != std::string_view::npos;
       text.remove_prefix(at + delimiter.size()))
    parts.push_back(text.substr(0, at));
  parts.push_back(text);
  return parts;
}

Value source_value(const Stage& stage, Value source) {
  Context& context = stage.context;
  const ResourceSet::Indices found = selected_by(stage.resources, source);
  if (found.size() != 1)
    return context.fail(source, "this source must select one object, and selects {}", found.size());
  const Resource& resource = stage.resources[found[0]];
  const std::string_view path = source["fieldPath"].text().empty() ? kNamePath : source["fieldPath"].text();
  const Value value = look_up(context, resource.root, split_field_path(path), source);
  if (!is_set(value) || (!value.is_string() && value.size() == 0))
    return context.fail(source, "{} has nothing at {}", resource.id.shown(), in_quotes(path));
  const std::string_view delimiter = source["options"]["delimiter"].text();
  context.files.note_copy(resource.root, path, value);
  if (delimiter.empty()) return value;
  if (!value.is_string()) return context.fail(source, "a delimiter cannot split {}", describe(value.type()));
  const std::vector<std::string_view> parts = split_at(value.text(), delimiter);
  const auto index = static_cast<std::size_t>(source["options"]["index"].integer());
  if (index >= parts.size())
    return context.fail(source, "the index is not that of one of the value's {}",
                        counted(parts.size(), "part"));
  context.files.note_copy(resource.root, path, Value::of_string(parts[index]));
  context.files.note_part(value.text(), parts[index]);
  return scalar(parts[index], style_of(value), value);
}

// A copy that points at the replacement. Its first place may be a line of a Secret.
Value placed_copy(Context& context, Value node, Value at) {
  if (node[kHistoryAnnotation].exists())
    return context.hand_over(at, "this copies annotations that are internal to kustomize");
  const Value moved = styled(node, style_of(node), position(at));
  if (node.is_list())
    return edit_items(context, moved, [&](Value item) { return placed_copy(context, item, at); });
  if (!node.is_map()) return moved;
  std::vector<Member> members;
  for (const auto& [key, value] : node.members())
    members.push_back({placed_copy(context, key, at), placed_copy(context, value, at)});
  return map_like(context, moved, std::move(members));
}

// Writes a value to all the fields at one of a target's paths.
class FieldWriter {
 public:
  FieldWriter(Context& context, Value path, Value options, Value value)
      : context_(context),
        at_(path),
        path_(split_field_path(path.text())),
        options_(options),
        value_(value) {}

  Value written(const Resource& resource) {
    if (!charge_copy(context_, at_, value_, path_.size())) return {};
    count_ = 0;
    const Value root = below(resource.root, 0);
    if (count_ == 0) context_.fail(at_, "{} has no field {}", resource.id.shown(), in_quotes(at_.text()));
    return root;
  }

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] bool wrote_untyped() const { return wrote_untyped_; }

 private:
  static bool is_test(std::string_view step) { return step.starts_with('[') && step.ends_with(']'); }
  static bool is_index(std::string_view step) { return parse_integer(step).value_or(-1) >= 0; }
  [[nodiscard]] bool creates() const { return options_["create"].is_true(); }

  // `node` is absent if it is to be created.
  Value below(Value node, std::size_t depth) {
    if (context_.failed()) return node;
    if (depth == path_.size()) return field(node);
    const std::string_view step = path_[depth];
    if (step.empty() || (is_null(node) && creates()))
      return context_.hand_over(at_, "this path has an empty step, or leads through a null");
    if (is_null(node)) return node;
    const bool wants_list = is_test(step) || is_index(step);
    if (!node.exists()) node = wants_list ? list_like(context_, place(position(at_)), {}) : empty_map_at(at_);
    if (wants_list || step == "*" ? !node.is_list() : !node.is_map())
      return context_.fail(at_, "the step {} of this path does not fit the object", in_quotes(step));
    if (step == "*") return edit_items(context_, node, [&](Value item) { return below(item, depth + 1); });
    if (is_test(step)) return matching_items(node, depth);
    if (wants_list) return indexed_item(node, depth);
    if (!node[step].exists() && !creates()) return node;
    return with_member(context_, node, context_.keep(at_, step), below(node[step], depth + 1));
  }

  Value indexed_item(Value list, std::size_t depth) {
    const auto index = static_cast<std::size_t>(*parse_integer(path_[depth]));
    if (index >= list.size() + (creates() ? 1 : 0))
      return context_.fail(at_, "this path asks for item {} of a list of {}", index, list.size());
    return with_item(context_, list, index,
                     below(index < list.size() ? list.items()[index] : Value(), depth + 1));
  }

  // The test is a regular expression, which may match anywhere in the value as it is written.
  Value matching_items(Value list, std::size_t depth) {
    const std::string_view test = std::string_view(path_[depth]).substr(1, path_[depth].size() - 2);
    const std::string_view key = cut(test, '=').first;
    const std::string_view wanted = cut(test, '=').second;
    const RE2& pattern = patterns_.try_emplace(depth, wanted, RE2::Quiet).first->second;
    if (!contains(test, "=") || !pattern.ok() || wanted.find_first_of("'\"") != std::string_view::npos)
      return context_.hand_over(at_, "kfast does not understand the step {}", in_quotes(path_[depth]));
    const std::size_t before = count_;
    list = edit_items(context_, list, [&](Value item) {
      const Value tested = key.empty() ? item : item[key];
      if (tested.exists() && !tested.is_string())
        return context_.hand_over(at_, "this path tests a list or a map");
      const std::string text =
          style_of(tested) >= Style::quoted ? fmt::format("'{}'", tested.text()) : std::string(tested.text());
      return tested.exists() && RE2::PartialMatch(text, pattern) ? below(item, depth + 1) : item;
    });
    if (count_ > before || !creates() || context_.failed()) return list;
    if (!RE2::PartialMatch(wanted, pattern))
      return context_.fail(at_, "the item that this path would create does not match it");
    const Value name = scalar(context_.keep(at_, wanted), Style::plain, at_);
    const Value item = key.empty() ? Value() : with_member(context_, {}, context_.keep(at_, key), name);
    if (key.empty() && options_["delimiter"].exists())
      return context_.hand_over(at_, "this splits an item that it creates");
    return with_item(context_, list, list.size(), below(item, depth + 1));
  }

  [[nodiscard]] std::string_view joined(Value old) const {
    const std::string_view delimiter = options_["delimiter"].text();
    if (delimiter.empty()) return value_.text();
    std::vector<std::string_view> parts = split_at(old.text(), delimiter);
    const std::int64_t index = options_["index"].integer();
    if (index < 0) {
      parts.insert(parts.begin(), value_.text());
    } else {
      (static_cast<std::size_t>(index) < parts.size() ? parts[index] : parts.emplace_back()) = value_.text();
    }
    return context_.keep(at_, join(parts, delimiter));
  }

  // A scalar gets the new text and keeps its type.
  Value field(Value old) {
    if (++count_ > 1) charge_copy(context_, at_, value_, path_.size());
    if (old.exists() ? !old.is_string() : !value_.is_string()) {
      if (!options_["delimiter"].text().empty())
        return context_.fail(at_, "a delimiter can split only a single value");
      return placed_copy(context_, value_, at_);
    }
    const std::string_view text = joined(old);
    if (style_of(old) != Style::plain) return overwrite(context_, old, scalar(text, Style::string, at_));
    if (is_timestamp(old.text()) && !is_timestamp(text))
      return context_.hand_over(at_, "this replaces a date with something else");
    // What kustomize wrote itself has no type to keep.
    const Value meaning = plain_meaning(old.text());
    const Value next = plain_meaning(text);
    const bool was_real = meaning.is_number() && !parse_integer(old.text());
    if (old.exists() && !meaning.is_string() && next.type() != meaning.type() &&
        !(was_real && next.is_number()))
      return context_.hand_over(at_, "this puts {} where the object has {}", describe(next.type()),
                                describe(meaning.type()));
    wrote_untyped_ |= !next.is_string() && (!old.exists() || meaning.is_string());
    return overwrite(context_, old, scalar(text, Style::plain, at_));
  }

  Context& context_;
  Value at_;
  FieldPath path_;
  Value options_;
  Value value_;
  std::map<std::size_t, RE2> patterns_;
  std::size_t count_ = 0;
  bool wrote_untyped_ = false;
};

// What a replacement copies.
struct Copied {
  Value value;
  /// Reads it again. kustomize would see a change to it that an earlier target of the same replacement made.
  std::function<Value()> now;
};

Copied read_source(const Stage& stage, Value source) {
  const Value value = source_value(stage, source);
  if (stage.context.failed() || !source["options"]["delimiter"].text().empty())
    return {value, [value] { return value; }};
  const std::string_view path = source["fieldPath"].text().empty() ? kNamePath : source["fieldPath"].text();
  return {value,
          [&stage, source, index = selected_by(stage.resources, source)[0], steps = split_field_path(path)] {
            // A path that no longer fits is a change, and no fault.
            Context aside(stage.context.files, stage.context.arena);
            return look_up(aside, stage.resources[index].root, steps, source);
          }};
}

void replace_in_target(const Stage& stage, Value target, const Copied& copied) {
  Context& context = stage.context;
  if (!target["select"].exists()) context.fail(target, "this target needs `select`");
  const MetadataSelector selector(context, target["select"]);
  ResourceSet::Indices found = selected_by(stage.resources, target["select"]);
  std::erase_if(found, [&](std::size_t i) { return !selector.matches(stage.resources[i]); });
  for (const Value reject : target["reject"].items()) {
    const MetadataSelector metadata(context, reject);
    const bool has_id =
        Gvk::of(reject) != Gvk() || !reject["name"].text().empty() || !reject["namespace"].text().empty();
    std::erase_if(found, [&](std::size_t i) {
      return (!metadata.empty() && metadata.matches(stage.resources[i])) ||
             (has_id && is_selected_by(stage.resources[i], reject));
    });
  }
  const Value name_path = Value::of_string(kNamePath).at_offset(target.offset());
  for (const Value path :
       target["fieldPaths"].size() > 0 ? target["fieldPaths"].items() : std::span(&name_path, 1)) {
    FieldWriter writer(context, path, target["options"], copied.value);
    for (const std::size_t i : found) {
      if (stage.resources[i].id.gvk.kind == "Secret") withhold(context, target);
      const bool is_current = copied.now() == copied.value;
      stage.resources.set_root(context, i, writer.written(stage.resources[i]));
      stage.resources.notes(i).has_untyped_values |= writer.wrote_untyped();
      if (!is_current || (writer.count() > 1 && copied.now() != copied.value))
        context.hand_over(path, "this replacement changes its own source before it is done");
    }
  }
}

void replace(const Stage& stage, Value replacement) {
  const Value literal = replacement["sourceValue"];
  if (replacement["source"].exists() == literal.exists() || replacement["targets"].size() == 0)
    stage.context.fail(replacement, "a replacement needs `targets`, and either `source` or `sourceValue`");
  if (stage.context.failed()) return;
  const Copied copied =
      literal.exists() ? Copied{literal, [&] { return literal; }} : read_source(stage, replacement["source"]);
  for (const Value target : replacement["targets"].items()) {
    if (!stage.context.failed()) replace_in_target(stage, target, copied);
  }
}

}  // namespace

void apply_replacements(const Stage& stage, Value entries) {
  Context& context = stage.context;
  for (const Value entry : entries.items()) {
    if (entry["path"].text().empty()) {
      replace(stage, entry);
      continue;
    }
    if (entry["source"].exists() || entry["targets"].size() > 0)
      context.fail(entry, "a replacement is either in a file or here, not both");
    LoadedFile* file = open_named(context, stage.folder, entry["path"]);
    if (file == nullptr) return;
    const Value content = read_settings(context, entry, *file);
    if (!content.is_list() && !content.is_map()) context.fail(entry, "this file holds no replacement");
    for (const Value one : content.is_list() ? content.items() : std::span(&content, 1))
      replace(stage, conform(context, one, format_of("replacement"), Fault::Kind::needs_program));
  }
}

}  // namespace kfast::kustomize
