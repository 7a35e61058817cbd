#include "plan/applyset.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/names.h"
#include "base/text.h"
#include "manifest/metadata.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

constexpr std::string_view kSetId = "applyset.kubernetes.io/id";
constexpr std::string_view kTooling = "applyset.kubernetes.io/tooling";
constexpr std::string_view kSetKinds = "applyset.kubernetes.io/contains-group-kinds";
constexpr std::string_view kOlderSetKinds = "applyset.kubernetes.io/contains-group-resources";
constexpr std::string_view kSetNamespaces = "applyset.kubernetes.io/additional-namespaces";
// kubectl refuses a set whose tool has another name. The version is the one whose format this is.
constexpr std::string_view kOurTooling = "kubectl/v1.34.3";

}  // namespace

void SetContents::add(const SetContents& other) {
  kinds.insert(other.kinds.begin(), other.kinds.end());
  namespaces.insert(other.namespaces.begin(), other.namespaces.end());
}

void SetContents::remove(const SetContents& other) {
  for (const std::string& kind : other.kinds) kinds.erase(kind);
  for (const std::string& name : other.namespaces) namespaces.erase(name);
}

ApplySet::ApplySet(const Target& parent) : parent_(parent) {
  std::string digest = encode_base64(sha256(fmt::format("{}.{}.{}.{}", parent.name, parent.namespace_name,
                                                        parent.resource->kind, parent.resource->group)));
  std::ranges::replace(digest, '+', '-');
  std::ranges::replace(digest, '/', '_');
  std::erase(digest, '=');
  id_ = fmt::format("applyset-{}-v1", digest);
}

Result<ApplySet> ApplySet::named(std::string_view flag, std::string_view namespace_name,
                                 const Resources& resources) {
  const auto [first, second] = cut(flag, '/');
  const bool has_type = contains(flag, "/");
  Target parent{.resource = resources.find_by_any_name(has_type ? first : "secrets"),
                .name = has_type ? second : first};
  const bool may_be_parent = parent.resource != nullptr &&
                             (parent.is_custom() || parent.is("", "Secret") || parent.is("", "ConfigMap"));
  if (!may_be_parent || parent.name.empty() || !is_path_segment(parent.name))
    return fail(
        "an ApplySet is named as NAME, secrets/NAME, configmaps/NAME or a custom resource, not \"{}\"", flag);
  if (!is_dns_subdomain(parent.name))
    return fail("the name of an ApplySet has only lower-case letters, digits, - and ., unlike {}",
                in_quotes(parent.name));
  if (parent.resource->is_namespaced) {
    if (namespace_name.empty())
      return fail("--applyset needs -n or --applyset-namespace, to say where its parent object is");
    parent.namespace_name = namespace_name;
  }
  return ApplySet(parent);
}

std::string ApplySet::advice_on_name() const {
  return "choose another name for the set" +
         (parent_.is("", "Secret") ? fmt::format(", such as configmaps/{}", parent_.name) : "");
}

Result<SetContents> ApplySet::contents_of(Value live_parent, const Resources& resources) const {
  const std::string label = parent_.label();
  const auto listed_in = [&](std::string_view key) {
    return split(annotation(live_parent, key).text(), ',');
  };
  const std::string_view tooling = annotation(live_parent, kTooling).text();
  if (tooling.empty()) return fail("{} exists and is not an ApplySet's parent; {}", label, advice_on_name());
  if (cut(tooling, '/').first != "kubectl")
    return fail("the ApplySet {} belongs to another tool: {}; choose another name", label,
                shortened(tooling, 80));
  if (live_parent["metadata"]["labels"][kSetId].text() != id_)
    return fail("the ApplySet {} must have the label {}={}; restore it, or choose another name", label,
                kSetId, id_);
  if (!annotation(live_parent, kSetKinds).exists() && !annotation(live_parent, kOlderSetKinds).exists()) {
    return fail("the ApplySet {} lacks the annotation {}; restore it, or choose another name", label,
                kSetKinds);
  }
  SetContents contents;
  for (const std::string_view kind : listed_in(kSetKinds)) contents.kinds.emplace(kind);
  for (const std::string_view plural : listed_in(kOlderSetKinds)) {
    if (const Resource* resource = resources.find_by_any_name(plural))
      contents.kinds.insert(resource->group_kind());
  }
  for (const std::string_view name : listed_in(kSetNamespaces)) contents.namespaces.emplace(name);
  return contents;
}

std::string ApplySet::parent_with(const SetContents& contents, std::string_view resource_version) const {
  Arena arena;
  const std::string api_version = parent_.resource->api_version();
  const std::string kinds = join(contents.kinds, ",");
  const std::string namespaces = join(contents.namespaces, ",");
  MapBuilder annotations;
  annotations.add(kTooling, kOurTooling).add(kSetKinds, kinds).add(kSetNamespaces, namespaces);
  MapBuilder metadata;
  metadata.add("name", parent_.name)
      .add("labels", MapBuilder().add(kSetId, id_).build(arena))
      .add("annotations", annotations.build(arena));
  if (!resource_version.empty()) metadata.add("resourceVersion", resource_version);
  return to_json(MapBuilder()
                     .add("apiVersion", api_version)
                     .add("kind", parent_.resource->kind)
                     .add("metadata", metadata.build(arena))
                     .build(arena));
}

Result<Value> ApplySet::labelled(Arena& arena, const Target& target) const {
  const auto where = [&] {
    return fmt::format("{}: {}", to_string(target.object->location()), target.label());
  };
  if (target.manifest["metadata"]["labels"][kPartOf].exists())
    return fail("{} has the label {}, which only its ApplySet may set; remove it", where(), kPartOf);
  if (target.collection() == parent_.collection() && target.name == parent_.name)
    return fail("{} is the ApplySet's parent, and cannot be a member too; {}", where(), advice_on_name());
  // kubectl reads the labels as text to add its own, and so keeps those that are null.
  const Value labels = with_nulls_as_text(arena, target.manifest["metadata"]["labels"]);
  const Value id = Value::of_string(arena.copy(std::string_view(id_)));
  return with(arena, target.manifest, {"metadata", "labels"},
              with(arena, labels, target.is_hook ? kHookOf : kPartOf, id));
}

void ApplySet::include(SetContents& contents, const Collection& collection) const {
  contents.kinds.insert(collection.resource->group_kind());
  if (!collection.namespace_name.empty() && collection.namespace_name != parent_.namespace_name)
    contents.namespaces.emplace(collection.namespace_name);
}

}  // namespace kfast
