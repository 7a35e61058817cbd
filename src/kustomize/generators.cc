#include "base/encoding.h"
#include "base/text.h"
#include "base/utf8.h"
#include "kustomize/generator_input.h"
#include "kustomize/resolve.h"
#include "kustomize/transformers.h"
#include "value/edit.h"
#include "value/json_writer.h"

namespace kfast::kustomize {
namespace {

Value data_node(std::string_view text, Value at) {
  return contains(text, "\n") ? scalar(text, Style::quoted, at) : string_node(text, at);
}

// In lines of 70, once there is a whole one.
Value base64_node(Context& context, Value bytes) {
  constexpr std::size_t kLine = 70;
  const std::string encoded = encode_base64(bytes.text());
  std::string lines;
  for (std::size_t at = 0; at < encoded.size(); at += kLine)
    lines.append(encoded, at, kLine).append(encoded.size() < kLine ? "" : "\n");
  return data_node(context.keep(bytes, lines), bytes);
}

// The pairs of both maps as strings, where those of `upper` win. Absent if there are none.
Value overlaid(Context& context, Value lower, Value upper, bool is_data = false) {
  std::vector<Member> members;
  const auto add = [&](const Member& member) {
    const std::string_view text = is_data ? text_of(member.value) : member.value.text();
    members.push_back({styled(member.key, Style::plain),
                       is_data ? data_node(text, member.value) : string_node(text, member.value)});
  };
  for (const Member& member : lower.members()) {
    if (upper.find(member.name()) == nullptr) add(member);
  }
  for (const Member& member : upper.members()) add(member);
  return members.empty()
             ? Value()
             : map_like(context, empty_map_at(upper.exists() ? upper : lower), std::move(members));
}

Value generated_object(const Stage& stage, std::string_view kind, Value entry, Value shared_options) {
  Context& context = stage.context;
  const bool is_secret = kind == "Secret";
  std::vector<Member> data;
  std::vector<Member> binary_data;
  for (const auto& [key, value] : read_generator_input(context, stage.folder, entry, is_secret)) {
    const bool is_text = !is_secret && find_invalid_utf8(value.text()) == std::string_view::npos;
    (is_text || is_secret ? data : binary_data)
        .push_back({key, is_text ? data_node(value.text(), value) : base64_node(context, value)});
  }
  Value root = empty_map_at(entry);
  const auto set = [&](std::string_view key, Value value) { root = with_member(context, root, key, value); };
  set("apiVersion", string_node("v1", entry));
  set("kind", string_node(kind, entry));
  set("metadata", empty_map_at(entry));
  for (const std::string_view key : {"name", "namespace"}) {
    if (!entry[key].text().empty())
      root = with_metadata(context, root, key, scalar(entry[key].text(), Style::plain, entry[key]));
  }
  const Value options = entry["options"];
  for (const std::string_view key : {"labels", "annotations"})
    root = with_metadata(context, root, key, overlaid(context, shared_options[key], options[key]));
  if (is_secret)
    set("type", entry["type"].text().empty() ? string_node("Opaque", entry)
                                             : string_node(entry["type"].text(), entry["type"]));
  if (is_secret || !data.empty()) set("data", map_like(context, empty_map_at(entry), std::move(data)));
  if (!binary_data.empty()) set("binaryData", map_like(context, empty_map_at(entry), std::move(binary_data)));
  if (options["immutable"].is_true() || shared_options["immutable"].is_true())
    set("immutable", scalar("true", Style::plain, entry));
  return with_history_annotation(context, root);
}

// The new object takes the place, name, labels and annotations of the old one, and loses its other fields.
Value inheriting(Context& context, Value root, const Resource& old, bool merges_data) {
  const Value metadata = old.root["metadata"];
  for (const std::string_view key : {"labels", "annotations"})
    root = with_metadata(context, root, key, overlaid(context, metadata[key], root["metadata"][key]));
  for (const std::string_view key : {"name", "namespace"})
    root = with_metadata(context, root, key,
                         text_of(metadata[key]).empty() ? Value() : styled(metadata[key], Style::plain));
  if (!merges_data) return root;
  for (const std::string_view key : {"data", "binaryData"})
    root = with_member(context, root, key, overlaid(context, old.root[key], root[key], true));
  return root;
}

std::string content_hash(Context& context, const Resource& resource) {
  const bool is_secret = resource.id.gvk.kind == "Secret";
  const auto field = [&](std::string_view key) {
    const Value node = resource.root[key];
    if (node.is_list()) return context.hand_over(node, "kfast cannot hash a list here");
    return node.is_map() ? resolve(context, node) : Value::of_string(node.text());
  };
  MapBuilder hashed;
  hashed.add("kind", resource.id.gvk.kind).add("name", "").add("data", field("data"));
  if (is_secret) hashed.add("type", field("type"));
  const std::string_view other = is_secret ? "stringData" : "binaryData";
  if (resource.root[other].is_map()) hashed.add(other, field(other));
  std::string hash = encode_hex(sha256(to_json(hashed.build(context.arena)))).substr(0, 10);
  // So that it spells no word.
  for (char& c : hash) {
    if (const std::size_t at = std::string_view("013ae").find(c); at != std::string_view::npos)
      c = "ghkmt"[at];
  }
  return hash;
}

}  // namespace

void generate(const Stage& stage, std::string_view kind, Value entry, Value shared_options) {
  Context& context = stage.context;
  if (entry["name"].text().empty()) context.fail(entry, "this generator needs a name");
  const Value root = generated_object(stage, kind, entry, shared_options);
  if (context.failed()) return;
  const bool needs_hash = !entry["options"]["disableNameSuffixHash"].is_true() &&
                          !shared_options["disableNameSuffixHash"].is_true();
  const std::string_view behavior = entry["behavior"].text();
  const bool wants_old = behavior == "merge" || behavior == "replace";
  const Id id = Id::of(root);
  const ResourceSet::Indices found = stage.resources.with_id(id);
  if (found.empty() && !wants_old) {
    stage.resources.add(context, {.root = root, .needs_hash = needs_hash, .has_history = true});
  } else if (!wants_old) {
    context.fail(entry, "{} is in the build already; set behavior to merge or replace", id.shown());
  } else if (found.size() != 1) {
    context.fail(entry, "to {} needs one {} in the build, and there are {}", behavior, id.shown(),
                 found.size());
  } else {
    stage.resources.set_root(context, found[0],
                             inheriting(context, root, stage.resources[found[0]], behavior == "merge"));
    Resource& resource = stage.resources.notes(found[0]);
    resource.needs_hash &= needs_hash;
    if (resource.has_history) return;
    const Value annotations =
        with_member(context, resource.root["metadata"]["annotations"], kHistoryAnnotation, {});
    stage.resources.set_root(
        context, found[0],
        with_metadata(context, resource.root, "annotations", as_string_map(context, annotations)));
  }
}

void add_hashes(const Stage& stage) {
  Context& context = stage.context;
  for (const std::size_t i : stage.resources.all()) {
    const Resource& resource = stage.resources[i];
    if (!resource.needs_hash) continue;
    if (!is_one_of(resource.id.gvk.kind, {"ConfigMap", "Secret"}))
      context.hand_over(resource.root,
                        "kfast hashes only ConfigMaps and Secrets, and this has become another kind");
    const Value name = resource.root["metadata"]["name"];
    const std::string_view hashed =
        context.keep(name, fmt::format("{}-{}", name.text(), content_hash(context, resource)));
    stage.resources.remember_id(context, i);
    stage.resources.set_root(
        context, i, with_metadata(context, resource.root, "name", scalar(hashed, Style::string, name)));
  }
}

}  // namespace kfast::kustomize
