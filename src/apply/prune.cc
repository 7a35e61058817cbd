#include "apply/prune.h"

#include <algorithm>
#include <array>

#include "apply/advice.h"
#include "apply/remover.h"
#include "base/text.h"
#include "manifest/metadata.h"
#include "value/json_writer.h"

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

// A Deployment's ReplicaSets inherit its mark, so the mark alone proves nothing.
bool was_applied(Value live) {
  if (annotation(live, kLastApplied).exists()) return true;
  Arena arena;
  return annotation(live, kServerSideMark).exists() && applied_part(arena, live, kServerSideManager).exists();
}

// kubectl also takes a kind in lower case, and no version for the preferred one.
const Resource* find_allowed(const Resources& resources, const Resource& wanted) {
  const auto found = std::ranges::find_if(resources.all(), [&](const Resource* one) {
    return one->group == wanted.group && is_one_of(wanted.version, {"", one->version}) &&
           is_one_of(wanted.kind, {one->kind, to_lower(one->kind)});
  });
  return found == resources.all().end() ? nullptr : *found;
}

struct Stray {
  std::string uid;
  std::string json;
};

struct Search {
  Listing listing;
  std::map<std::string, Stray> strays;  // By name.
  std::optional<Refusal> refusal;
};

class StrayFinder {
 public:
  StrayFinder(Session& session, const ApplyJob& job, const PruneScope& scope)
      : session_(session), job_(job), scope_(scope) {
    // By UID, since some objects are served in two groups; and by name, since a dry run's UIDs are made up.
    for (const Item& item : session.ledger.items()) {
      kept_.insert(item.uid);
      kept_.insert(identity(item.collection(), item.name));
    }
    kept_.insert(scope.spared_uid);
  }

  Task<> search(Search& search) {
    Listing& listing = search.listing;
    listing.label_selector = scope_.selector;
    listing.is_metadata_only = !job_.keep_objects && !job_.is_diff;
    listing.on_object = [&](Value live) {
      const std::string uid(live["metadata"]["uid"].text());
      const std::string name(live["metadata"]["name"].text());
      if (uid.empty() || kept_.contains(uid) || kept_.contains(identity(listing.collection, name))) return;
      if (!scope_.needs_last_applied || was_applied(live))
        search.strays[name] = {uid, listing.is_metadata_only ? "" : to_json(live)};
    };
    const Answer<std::string> listed = co_await list_objects(*session_.client, listing);
    // A kind whose CRD is yet to be created has no objects.
    if (!listed && listed.error().status != 404) search.refusal = listed.error();
  }

 private:
  static std::string identity(const Collection& collection, std::string_view name) {
    return fmt::format("{}/{}/{}", collection.resource->group_kind(), collection.namespace_name, name);
  }

  Session& session_;
  const ApplyJob& job_;
  const PruneScope& scope_;
  std::set<std::string> kept_;
};

std::vector<Search> searches_in(const PruneScope& scope) {
  std::vector<Search> searches;
  for (const std::string& namespace_name : scope.namespaces) {
    for (const Resource* resource : scope.resources) {
      if (resource->is_namespaced) searches.push_back({{{resource, namespace_name}}});
    }
  }
  for (const Resource* resource : scope.resources) {
    if (!resource->is_namespaced) searches.push_back({{{resource, ""}}});
  }
  return searches;
}

}  // namespace

Task<Result<PruneScope>> plain_prune_scope(Session& session, const ApplyJob& job) {
  std::vector<std::string_view> entries(job.prune_allowlist.begin(), job.prune_allowlist.end());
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

  PruneScope scope{.selector = job.input.selector};
  for (const Resource& name : wanted) {
    const Resource* resource = find_allowed(session.known.resources, name);
    if (resource == nullptr && !is_default)
      co_return fail("--prune-allowlist: the server has no kind {} in {}; kubectl api-resources lists them",
                     name.kind, name.api_version());
    const bool reaches_past_namespace = is_default && resource != nullptr && !resource->is_namespaced &&
                                        !session.demanded_namespace().empty();
    if (resource != nullptr && !reaches_past_namespace) scope.resources.push_back(resource);
  }
  for (const Item& item : session.ledger.items()) scope.namespaces.insert(item.namespace_name);
  scope.namespaces.insert(session.demanded_namespace());
  scope.namespaces.erase("");
  co_return scope;
}

Task<Result<>> prune(Session& session, const ApplyJob& job, const PruneScope& scope) {
  std::vector<Search> searches = searches_in(scope);
  StrayFinder finder(session, job, scope);
  const auto search_one = [&](std::size_t i) { return finder.search(searches[i]); };
  co_await for_each_index(searches.size(), session.concurrency(), search_one);
  for (const Search& search : searches) {
    if (search.refusal) co_return refused("nothing was pruned", *search.refusal);
  }

  std::set<std::string> seen;
  std::vector<Item*> strays;
  for (Search& search : searches) {
    const Collection& collection = search.listing.collection;
    for (auto& [name, stray] : search.strays) {
      if (!seen.insert(stray.uid).second) continue;
      Item& item = *strays.emplace_back(&session.ledger.add_item());
      item.resource = collection.resource;
      item.namespace_name = collection.namespace_name;
      item.name = name;
      item.uid = stray.uid;
      (job.is_diff ? item.before : item.after) = std::move(stray.json);
    }
  }
  const Removal removal{job.deletion, job.is_diff ? DryRun::client : job.dry_run, job.timeout,
                        Outcome::Action::pruned};
  co_return co_await remove_items(session, strays, removal);
}

}  // namespace kfast
