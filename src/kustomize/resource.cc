#include "kustomize/resource.h"

#include <algorithm>

#include "base/text.h"
#include "kustomize/files.h"
#include "manifest/secrets.h"

namespace kfast::kustomize {
namespace {

std::size_t index_key(std::string_view name, std::string_view scope = {}) {
  const std::hash<std::string_view> hash;
  return hash(name) * 31 + hash(scope);
}

std::size_t index_key(const Id& id) {
  return index_key(id.name, id.scope) * 31 + index_key(id.gvk.kind, id.gvk.group);
}

void insert_sorted(ResourceSet::Indices& indices, std::size_t index) {
  const auto at = std::ranges::lower_bound(indices, index);
  if (at == indices.end() || *at != index) indices.insert(at, index);
}

std::vector<std::string_view> all_values_of(const Resource& resource, std::string_view Id::*part) {
  std::vector<std::string_view> values = {resource.id.*part};
  for (const Id& id : resource.earlier_ids) {
    if (std::ranges::count(values, id.*part) == 0) values.push_back(id.*part);
  }
  return values;
}

}  // namespace

Id Id::of(Value object) {
  const std::string_view api_version = text_of(object["apiVersion"]);
  const std::string_view kind = text_of(object["kind"]);
  const Value metadata = object["metadata"];
  const std::string_view written = text_of(metadata["namespace"]);
  return {Gvk::of(api_version, kind), text_of(metadata["name"]),
          is_cluster_scoped(api_version, kind) ? kClusterScope
          : written.empty()                    ? "default"
                                               : written};
}

std::string Id::shown() const {
  const auto safe = [](std::string_view part) { return shortened(secret_name_or_mask(part), 120); };
  if (scope == kClusterScope || scope == "default") return fmt::format("{} {}", safe(gvk.kind), safe(name));
  return fmt::format("{} {}/{}", safe(gvk.kind), safe(scope), safe(name));
}

Value as_string_map(Context& context, Value map) {
  if (map.size() == 0) return {};
  if (!map.is_map()) return context.hand_over(map, "labels and annotations must be maps");
  std::vector<Member> members;
  members.reserve(map.size() + 1);
  for (const Member& member : map.members()) {
    // Of equal keys the last wins.
    if (map.size() <= Value::kSmallMap) {
      std::erase_if(members, [&](const Member& kept) { return is_same_name(kept.name(), member.name()); });
    }
    members.push_back({styled(member.key, Style::plain), string_node(member.value.text(), member.value)});
  }
  return map_like(context, styled(map, Style::plain), std::move(members));
}

Value with_history_annotation(Context& context, Value object) {
  Value annotations = object["metadata"]["annotations"];
  if (annotations[kHistoryAnnotation].exists()) return object;
  if (is_set(annotations) && !annotations.is_map())
    return context.hand_over(annotations, "annotations must be a map");
  if (annotations.size() == 0) annotations = {};
  const Value mark = scalar("kept", Style::string, annotations.exists() ? annotations : object["metadata"]);
  return with_metadata(context, object, "annotations",
                       with_member(context, annotations, kHistoryAnnotation, mark));
}

ResourceSet::Indices ResourceSet::all() const {
  Indices indices;
  indices.reserve(all_.size());
  for (std::size_t i = 0; i < all_.size(); ++i) {
    if (all_[i].root.exists()) indices.push_back(i);
  }
  return indices;
}

ResourceSet::Indices ResourceSet::look_up(Index& index, std::size_t key) {
  for (const std::size_t i : std::exchange(index.stale, {})) {
    const auto scopes =
        &index == &by_name_ ? std::vector<std::string_view>(1) : all_values_of(all_[i], &Id::scope);
    for (const std::string_view name : all_values_of(all_[i], &Id::name)) {
      for (const std::string_view scope : scopes) insert_sorted(index.entries[index_key(name, scope)], i);
    }
  }
  const auto found = index.entries.find(key);
  if (found == index.entries.end()) return {};
  std::erase_if(found->second, [&](std::size_t i) { return !all_[i].root.exists(); });
  return found->second;
}

ResourceSet::Indices ResourceSet::named(std::string_view name) { return look_up(by_name_, index_key(name)); }

ResourceSet::Indices ResourceSet::named(std::string_view name, std::string_view scope) {
  return look_up(by_name_and_scope_, index_key(name, scope));
}

ResourceSet::Indices ResourceSet::with_id(const Id& id) {
  Indices found = named(id.name, id.scope);
  std::erase_if(found,
                [&](std::size_t i) { return !all_[i].has_had_id([&](const Id& had) { return had == id; }); });
  return found;
}

void ResourceSet::mark_changed(std::size_t index) {
  by_name_.stale.push_back(index);
  by_name_and_scope_.stale.push_back(index);
  unchecked_.push_back(index);
}

void ResourceSet::add(Context& context, Resource resource) {
  if (all_.size() == kMaxObjects) {
    context.fail(resource.root, "the build has more than the limit of {} objects", kMaxObjects);
    return;
  }
  context.charge(resource.root, sizeof(Resource) + resource.earlier_ids.size() * sizeof(Id));
  resource.id = Id::of(resource.root);
  all_.push_back(std::move(resource));
  mark_changed(all_.size() - 1);
}

void ResourceSet::set_root(Context& context, std::size_t index, Value root) {
  Resource& resource = all_[index];
  root = apply_linked_writes(context, root);
  if (context.failed() || is_untouched(resource.root, root)) return;
  resource.root = root;
  if (!root.exists()) return;
  if (resource.has_history && !root["metadata"]["annotations"][kHistoryAnnotation].exists())
    resource = {.root = root,
                .id = resource.id,
                .vars = std::move(resource.vars),
                .has_untyped_values = resource.has_untyped_values};
  const Id id = Id::of(root);
  if (id == resource.id) return;
  resource.id = id;
  for (Id& earlier : resource.earlier_ids) earlier.gvk = {id.gvk.group, id.gvk.version, earlier.gvk.kind};
  mark_changed(index);
}

void ResourceSet::remember_id(Context& context, std::size_t index) {
  Resource& resource = all_[index];
  if (resource.id.name.empty() || contains(resource.id.name, ",") || contains(resource.id.scope, ","))
    context.hand_over(resource.root, "kustomize may lose track of an object with this name");
  if (resource.earlier_ids.empty() || resource.earlier_ids.back() != resource.id)
    resource.earlier_ids.push_back(resource.id);
  resource.has_history = true;
  set_root(context, index, with_history_annotation(context, resource.root));
}

void ResourceSet::check_unique(Context& context, Value cause) {
  for (const std::size_t i : unchecked_) insert_sorted(by_checked_id_[index_key(all_[i].id)], i);
  for (const std::size_t i : std::exchange(unchecked_, {})) {
    if (context.failed()) return;
    if (!all_[i].root.exists()) continue;
    for (const std::size_t other : by_checked_id_[index_key(all_[i].id)]) {
      if (other == i || !all_[other].root.exists() || all_[other].id != all_[i].id) continue;
      const auto [first, second] = std::minmax(i, other);
      const Location earlier = Source("", context.files.sources()).locate(position(all_[first].root));
      context.fail(cause.exists() ? cause : all_[second].root,
                   "{} is in the build twice; the first is from {}", all_[i].id.shown(), to_string(earlier));
    }
  }
}

std::vector<Resource> ResourceSet::take() && {
  std::erase_if(all_, [](const Resource& resource) { return !resource.root.exists(); });
  return std::move(all_);
}

}  // namespace kfast::kustomize
