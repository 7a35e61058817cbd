#include "apply/applyset.h"

#include <algorithm>

#include "apply/advice.h"
#include "apply/requests.h"
#include "base/encoding.h"
#include "base/names.h"
#include "base/text.h"
#include "manifest/metadata.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

constexpr std::string_view kSetId = "applyset.kubernetes.io/id";
constexpr std::string_view kPartOf = "applyset.kubernetes.io/part-of";
constexpr std::string_view kParentType = "applyset.kubernetes.io/is-parent-type";
constexpr std::string_view kTooling = "applyset.kubernetes.io/tooling";
constexpr std::string_view kSetKinds = "applyset.kubernetes.io/contains-group-kinds";
constexpr std::string_view kOlderSetKinds = "applyset.kubernetes.io/contains-group-resources";
constexpr std::string_view kSetNamespaces = "applyset.kubernetes.io/additional-namespaces";
// kubectl refuses a set whose tool has another name. The version is the one whose format this is.
constexpr std::string_view kOurTooling = "kubectl/v1.34.3";

std::string applyset_id(std::string_view name, std::string_view namespace_name, const Resource& resource) {
  std::string digest =
      encode_base64(sha256(fmt::format("{}.{}.{}.{}", name, namespace_name, resource.kind, resource.group)));
  std::ranges::replace(digest, '+', '-');
  std::ranges::replace(digest, '/', '_');
  std::erase(digest, '=');
  return fmt::format("applyset-{}-v1", digest);
}

}  // namespace

Task<Result<ApplySet>> ApplySet::open(Session& session, const ApplyJob& job) {
  ApplySet set(session, job);
  co_await session.discovery->complete(session.discovery->groups());
  Result<> step = set.name_parent();
  if (!step) co_return pass_on(step);
  const Resource& resource = *set.parent_resource_;
  const bool is_custom = !is_builtin_group(resource.group);
  if (is_custom) {
    const std::string path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/" +
                             encode_url_part(resource.plural + "." + resource.group);
    const Answer<JsonDocument> crd = co_await get_json(*session.client, path);
    if (!crd) co_return refused("cannot read the CRD of the ApplySet's parent", crd.error());
    if ((*crd)["metadata"]["labels"][kParentType].text() != "true")
      co_return fail("{} cannot be an ApplySet's parent: its CRD lacks the label {}=true", resource.kind,
                     kParentType);
  }
  const Answer<JsonDocument> parent =
      co_await get_object(*session.client, set.parent_collection(), set.parent_name_);
  if (!parent) co_return refused("cannot read the ApplySet's parent", parent.error());
  if (is_custom && !parent->root().exists())
    co_return fail("the ApplySet's parent {} must be created first", job.applyset);
  if (parent->root().exists()) step = set.adopt(parent->root());
  if (step) step = set.label_members();
  if (!step) co_return pass_on(step);
  co_return set;
}

Result<> ApplySet::name_parent() {
  const auto [first, second] = cut(job_->applyset, '/');
  const bool has_type = contains(job_->applyset, "/");
  parent_name_ = has_type ? second : first;
  parent_resource_ = session_->known.resources.find_by_any_name(has_type ? first : "secrets");
  const bool may_be_parent =
      parent_resource_ != nullptr && (!is_builtin_group(parent_resource_->group) ||
                                      is_one_of(parent_resource_->group_kind(), {"Secret", "ConfigMap"}));
  if (!may_be_parent || parent_name_.empty() || !is_path_segment(parent_name_)) {
    return fail("--applyset takes NAME, secrets/NAME, configmaps/NAME or a custom resource, not \"{}\"",
                job_->applyset);
  }
  if (parent_resource_->is_namespaced) {
    parent_namespace_ = session_->demanded_namespace();
    if (parent_namespace_.empty()) return fail("--applyset needs -n, to say where its parent object is");
  }
  id_ = applyset_id(parent_name_, parent_namespace_, *parent_resource_);
  return {};
}

Result<> ApplySet::adopt(Value parent) {
  const std::string label = fmt::format("{}/{}", parent_resource_->kind, parent_name_);
  const std::string_view tooling = annotation(parent, kTooling).text();
  if (tooling.empty()) return fail("{} exists and is not an ApplySet's parent; choose another name", label);
  if (cut(tooling, '/').first != "kubectl")
    return fail("the ApplySet {} belongs to another tool: {}; choose another name", label,
                shortened(tooling, 80));
  if (parent["metadata"]["labels"][kSetId].text() != id_)
    return fail("the ApplySet {} must have the label {}={}; restore it, or choose another name", label,
                kSetId, id_);
  if (!annotation(parent, kSetKinds).exists() && !annotation(parent, kOlderSetKinds).exists()) {
    return fail("the ApplySet {} lacks the annotation {}; restore it, or choose another name", label,
                kSetKinds);
  }
  parent_uid_ = parent["metadata"]["uid"].text();
  for (const std::string_view kind : split(annotation(parent, kSetKinds).text(), ','))
    old_and_new_.kinds.emplace(kind);
  for (const std::string_view plural : split(annotation(parent, kOlderSetKinds).text(), ',')) {
    if (const Resource* resource = session_->known.resources.find_by_any_name(plural))
      old_and_new_.kinds.insert(resource->group_kind());
  }
  for (const std::string_view name : split(annotation(parent, kSetNamespaces).text(), ','))
    old_and_new_.namespaces.emplace(name);
  return {};
}

Result<> ApplySet::label_members() {
  const Value id = Value::of_string(session_->arena.copy(std::string_view(id_)));
  for (Item* item : session_->ledger.open_items()) {
    const std::string where = fmt::format("{}: {}", to_string(item->object->location()), item->label());
    if (item->manifest["metadata"]["labels"][kPartOf].exists())
      return fail("{} has the label {}, which only --applyset may set; remove it", where, kPartOf);
    if (item->collection() == parent_collection() && item->name == parent_name_)
      return fail("{} is the ApplySet's parent, and cannot be a member too; choose another name for the set",
                  where);
    Arena& arena = session_->arena;
    // kubectl reads the labels as text to add its own, and so keeps those that are null.
    const Value labels = with_nulls_as_text(arena, item->manifest["metadata"]["labels"]);
    item->manifest = with(arena, item->manifest, {"metadata", "labels"}, with(arena, labels, kPartOf, id));
    for (Contents* contents : {&new_, &old_and_new_}) {
      contents->kinds.insert(item->resource->group_kind());
      if (!item->namespace_name.empty() && item->namespace_name != parent_namespace_)
        contents->namespaces.insert(item->namespace_name);
    }
  }
  return {};
}

Task<Result<>> ApplySet::write_parent(const Contents& contents) {
  if (!job_->writes()) co_return Result<>();
  Arena arena;
  const std::string api_version = parent_resource_->api_version();
  const std::string kinds = join(contents.kinds, ",");
  const std::string namespaces = join(contents.namespaces, ",");
  MapBuilder metadata;
  metadata.add("name", parent_name_)
      .add("labels", MapBuilder().add(kSetId, id_).build(arena))
      .add("annotations", MapBuilder()
                              .add(kTooling, kOurTooling)
                              .add(kSetKinds, kinds)
                              .add(kSetNamespaces, namespaces)
                              .build(arena));
  const Value parent = MapBuilder()
                           .add("apiVersion", api_version)
                           .add("kind", parent_resource_->kind)
                           .add("metadata", metadata.build(arena))
                           .build(arena);
  Request request =
      apply_request(parent_collection().path_of(parent_name_), to_json(parent), "kubectl-applyset", true);
  const Response response = co_await session_->client->send(std::move(request));
  if (!response.ok()) co_return refused("cannot write the ApplySet's parent", Refusal::of(response));
  co_return Result<>();
}

Result<PruneScope> ApplySet::prune_scope() const {
  PruneScope scope{{}, old_and_new_.namespaces, fmt::format("{}={}", kPartOf, id_), false, parent_uid_};
  scope.namespaces.insert(parent_namespace_);
  scope.namespaces.erase("");
  for (const std::string& group_kind : old_and_new_.kinds) {
    const auto [kind, group] = cut(group_kind, '.');
    // A kind that is no longer served took its objects with it; one that is only down did not.
    if (const Resource* resource = session_->known.resources.find_preferred(group, kind)) {
      scope.resources.push_back(resource);
    } else if (const std::string outage = session_->discovery->outage_of(group); !outage.empty()) {
      return fail("nothing was pruned: {}; check its APIService", outage);
    }
  }
  return scope;
}

}  // namespace kfast
