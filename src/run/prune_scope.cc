#include "run/prune_scope.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace kfast {
namespace {

constexpr auto kDefaultPrunedKinds = std::to_array<std::string_view>({
    "core/v1/ConfigMap",
    "core/v1/Endpoints",
    "core/v1/PersistentVolumeClaim",
    "core/v1/Pod",
    "core/v1/ReplicationController",
    "core/v1/Secret",
    "core/v1/Service",
    "batch/v1/Job",
    "batch/v1/CronJob",
    "networking.k8s.io/v1/Ingress",
    "apps/v1/DaemonSet",
    "apps/v1/Deployment",
    "apps/v1/ReplicaSet",
    "apps/v1/StatefulSet",
    "core/v1/Namespace",
    "core/v1/PersistentVolume",
});

// kubectl also takes a kind in lower case, and no version for the preferred one.
const Resource* find_allowed(const Resources& resources, const Resource& wanted) {
  const auto found = std::ranges::find_if(resources.all(), [&](const Resource* one) {
    return one->group == wanted.group && is_one_of(wanted.version, {"", one->version}) &&
           is_one_of(wanted.kind, {one->kind, to_lower(one->kind)});
  });
  return found == resources.all().end() ? nullptr : *found;
}

}  // namespace

std::vector<Collection> collections_in(const PruneScope& scope, const Resources& resources) {
  std::vector<const Resource*> served;
  for (const Resource* resource : scope.resources) {
    // This run may have retired the version. A kind whose CRD is yet to be created has no objects.
    if (const Resource* version = resources.served_version_of(*resource)) served.push_back(version);
  }
  std::vector<Collection> collections;
  for (const std::string& namespace_name : scope.namespaces) {
    for (const Resource* resource : served) {
      if (resource->is_namespaced) collections.push_back({resource, namespace_name});
    }
  }
  for (const Resource* resource : served) {
    if (!resource->is_namespaced) collections.push_back({resource, ""});
  }
  return collections;
}

void warn_of_unread_folders(Session& session) {
  if (!session.manifests.unread_folders.empty()) {
    session.outcomes.report(
        {.severity = Severity::warning,
         .message = fmt::format("the manifests in {} are not read, so prune takes their objects for removed",
                                shortened(join(session.manifests.unread_folders, ", "), 600)),
         .hint = "-R also reads the folders inside",
         .rule = id_of(Rule::incomplete_input)});
  }
}

Task<Result<PruneScope>> plain_prune_scope(Session& session, const ApplyOptions& options) {
  std::vector<std::string_view> entries(options.prune_allowlist.begin(), options.prune_allowlist.end());
  const bool is_default = entries.empty();
  if (is_default) entries.assign(kDefaultPrunedKinds.begin(), kDefaultPrunedKinds.end());
  std::vector<Resource> wanted;
  std::set<std::string> groups;
  for (const std::string_view entry : entries) {
    const std::vector<std::string_view> parts = split(entry, '/');
    if (parts.size() != 3)
      co_return fail("--prune-allowlist takes group/version/Kind, as in core/v1/ConfigMap, not \"{}\"",
                     entry);
    wanted.push_back(
        {std::string(parts[0] == "core" ? "" : parts[0]), std::string(parts[1]), std::string(parts[2])});
    groups.insert(wanted.back().group);
  }
  co_await session.discovery->complete(std::move(groups));

  PruneScope scope{.selector = options.input.selector};
  for (const Resource& name : wanted) {
    const Resource* resource = find_allowed(session.known.resources, name);
    if (resource == nullptr && !is_default)
      co_return fail("--prune-allowlist: the server has no kind {} in {}; kubectl api-resources lists them",
                     name.kind, name.api_version());
    const bool reaches_past_namespace = is_default && resource != nullptr && !resource->is_namespaced &&
                                        !session.demanded_namespace().empty();
    if (resource != nullptr && !reaches_past_namespace) scope.resources.push_back(resource);
  }
  for (const Target& target : session.targets) scope.namespaces.emplace(target.namespace_name);
  scope.namespaces.emplace(session.demanded_namespace());
  scope.namespaces.erase("");
  co_return scope;
}

Result<PruneScope> set_prune_scope(const Session& session, const ApplySet& set, const SetContents& contents,
                                   std::set<std::string>& unserved) {
  PruneScope scope{{}, contents.namespaces, fmt::format("{}={}", kPartOf, set.id())};
  scope.namespaces.emplace(set.parent().namespace_name);
  scope.namespaces.erase("");
  for (const std::string& group_kind : contents.kinds) {
    const auto [kind, group] = cut(group_kind, '.');
    if (const Resource* resource = session.known.resources.find_served(group, kind)) {
      scope.resources.push_back(resource);
    } else if (const std::string outage = session.discovery->outage_of(group); !outage.empty()) {
      return fail("nothing was pruned: {}; check its APIService", outage);
    } else if (!is_builtin_group(group)) {
      unserved.insert(group_kind);
    }
  }
  return scope;
}

// A CRD that was deleted took its objects with it. One that only serves no version did not.
Task<std::set<std::string>> find_hidden_kinds(Session& session, std::set<std::string> unserved) {
  std::set<std::string> hidden;
  Listing listing{
      {session.known.resources.find_preferred("apiextensions.k8s.io", "CustomResourceDefinition")}};
  if (unserved.empty() || listing.collection.resource == nullptr) co_return hidden;
  listing.on_object = [&](Value crd) {
    const Value spec = crd["spec"];
    const std::string kind = fmt::format("{}.{}", spec["names"]["kind"].text(), spec["group"].text());
    if (!unserved.contains(kind) || !hidden.insert(kind).second) return;
    session.outcomes.report(
        {.message =
             fmt::format("members of the kind {} were not pruned, since its CRD serves no version", kind),
         .hint = "serve one until they are pruned, or delete the CRD",
         .rule = id_of(Rule::prune)});
  };
  listing.first_page = 50;
  const Situation situation;
  const Answer<std::string> listed = co_await session.list(listing, situation);
  if (listed) co_return hidden;
  session.outcomes.report(
      {.severity = Severity::note,
       .message = fmt::format("cannot tell whether {} still has members: {}", join(unserved, ", "),
                              shortened(listed.error().message, 300)),
       .rule = id_of(Rule::prune)});
  co_return unserved;
}

Task<Answer<bool>> list_scope(Session& session, const PruneScope& scope, bool is_metadata_only,
                              const std::function<void(std::size_t, const Resource&, Value)>& on_object) {
  const std::vector<Collection> collections = collections_in(scope, session.known.resources);
  const Situation situation = session.log.situation_of(nullptr);
  Answer<bool> result = true;
  std::map<Collection, std::size_t> unlisted;  // With their numbers.
  for (std::size_t number = 0; number < collections.size(); ++number) {
    if (!scope.clean.contains(collections[number]) &&
        !scope.clean.contains({collections[number].resource, ""}))
      unlisted.emplace(collections[number], number);
  }
  const auto listing_of = [&](const Collection& collection) {
    return Listing{
        .collection = collection, .label_selector = scope.selector, .is_metadata_only = is_metadata_only};
  };

  // A selector keeps the answer small, so with many namespaces one list of them all is tried first.
  constexpr std::size_t kFewestToListAcross = 8;
  std::map<const Resource*, std::size_t> counts;
  std::vector<const Resource*> across;
  for (const auto& [collection, number] : unlisted) {
    if (++counts[collection.resource] == kFewestToListAcross && !scope.selector.empty())
      across.push_back(collection.resource);
  }
  const auto list_across = [&](std::size_t i) -> Task<> {
    Listing listing = listing_of({across[i], ""});
    listing.on_object = [&](Value live) {
      const auto found = unlisted.find({across[i], live["metadata"]["namespace"].text()});
      if (found != unlisted.end()) on_object(found->second, *across[i], live);
    };
    const Answer<std::string> listed = co_await list_objects(*session.client, listing);
    if (!listed) co_return;
    for (const std::string& name : scope.namespaces) unlisted.erase({across[i], name});
  };
  co_await for_each_index(across.size(), session.concurrency(), list_across);

  const auto list_one = [&](std::size_t number) -> Task<> {
    if (!unlisted.contains(collections[number])) co_return;
    Listing listing = listing_of(collections[number]);
    listing.on_object = [&](Value live) { on_object(number, *listing.collection.resource, live); };
    const Answer<std::string> listed = co_await session.list(listing, situation);
    if (!listed && result) result = pass_on(listed);
  };
  co_await for_each_index(collections.size(), session.concurrency(), list_one);
  co_return result;
}

}  // namespace kfast
