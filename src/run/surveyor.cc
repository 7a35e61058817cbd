#include "run/surveyor.h"

#include <algorithm>

#include "base/text.h"
#include "run/apply_changes.h"

namespace kfast {
namespace {

// One version of each kind that can have an owner, or be lost with a Namespace. Events are no loss.
std::vector<const Resource*> stored_kinds(const Resources& resources, bool is_namespaced) {
  std::set<std::string> seen;
  std::vector<const Resource*> kinds;
  for (const Resource* resource : resources.all()) {
    const bool is_event = resource->kind == "Event" && is_builtin_group(resource->group);
    if (resource->is_namespaced == is_namespaced && resource->is_served && resource->is_stored && !is_event &&
        seen.insert(resource->group_kind()).second)
      kinds.push_back(resource);
  }
  return kinds;
}

}  // namespace

void Surveyor::note(const Target& target, Value live) {
  seen_.insert_or_assign(&target, ObjectSummary::of(*target.resource, live));
  if (!needed_.empty()) needed_[seen_[&target].uid] = &target;
}

// By UID, since some objects are served in two groups; and by name, since not all exist or were seen.
void Surveyor::index_needed() {
  if (!needed_.empty()) return;
  Targets targets = other_needed_;
  for (const Target& target : session_.targets) {
    if (target.manifest.exists()) targets.push_back(&target);
  }
  for (const Target* target : targets) needed_[identity_of(target->collection(), target->name)] = target;
  for (const auto& [target, object] : seen_) needed_[object.uid] = target;
}

bool Surveyor::is_needed(const ObjectSummary& object) {
  index_needed();
  return needed_.contains(object.uid) || needed_.contains(identity_of(object.collection(), object.name));
}

Inventory Surveyor::with_needed(Inventory inventory) {
  index_needed();
  std::set<const Target*> listed;
  for (ObjectSummary& object : inventory.objects) {
    auto needed = needed_.find(identity_of(object.collection(), object.name));
    if (needed == needed_.end()) needed = needed_.find(object.uid);
    if (needed != needed_.end()) listed.insert(object.needed_as = needed->second);
  }
  for (const auto& [key, target] : needed_) {
    if (target->is_defined_again || !listed.insert(target).second) continue;
    const auto seen = seen_.find(target);
    inventory.objects.push_back(seen != seen_.end()
                                    ? seen->second
                                    : ObjectSummary{target->resource, std::string(target->namespace_name),
                                                    std::string(target->name)});
    inventory.objects.back().needed_as = target;
  }
  return inventory;
}

Task<std::vector<Ruling>> Surveyor::rule_on(std::span<const ObjectSummary> objects, GuardRules rules) {
  std::vector<Ruling> rulings = guard_deletes(objects, with_needed({}), rules);
  std::vector<ObjectSummary> allowed;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    if (rulings[i].allows()) allowed.push_back(objects[i]);
  }
  if (allowed.empty()) co_return rulings;
  Inventory inventory = co_await survey(allowed);
  if (!inventory.gaps.empty() && !session_.is_over() && !std::exchange(has_told_of_gaps_, true)) {
    session_.outcomes.report(
        {.severity = Severity::note,
         .message = fmt::format("{} could not be searched for what a delete takes along, such as: {}",
                                counted(inventory.gaps.size(), "kind"), inventory.gaps[0].cause)});
  }
  std::vector<Ruling> final_rulings = guard_deletes(allowed, with_needed(std::move(inventory)), rules);
  auto next = final_rulings.begin();
  for (Ruling& ruling : rulings) {
    if (ruling.allows()) ruling = std::move(*next++);
  }
  co_return rulings;
}

Task<Inventory> Surveyor::survey(std::span<const ObjectSummary> objects) {
  // Past this, one list for all namespaces costs less than one for each.
  constexpr std::size_t kMostScopes = 16;
  const Scope everywhere{true, ""};
  const Scope cluster{false, ""};
  std::set<Scope> scopes;
  bool is_essential = false;
  for (const ObjectSummary& object : objects) {
    // A namespaced object can own only its neighbours; any other can own anything.
    const bool is_namespace = object.resource->is("", "Namespace");
    scopes.insert({true, is_namespace ? object.name : object.namespace_name});
    if (!object.resource->is_namespaced) scopes.insert(cluster);
    is_essential = is_essential || is_namespace || object.resource->is_crd();
  }
  if (scopes.contains(everywhere) || scopes.size() > kMostScopes) {
    std::erase_if(scopes, [](const Scope& scope) { return scope.is_namespaced; });
    scopes.insert(everywhere);
  }

  // One at a time, so that replacements in one namespace share a survey.
  while (is_surveying_) co_await is_free_.wait();
  is_surveying_ = true;
  co_await session_.discovery->complete(session_.discovery->groups());
  std::erase_if(surveys_, [&](const auto& entry) {
    return session_.scheduler.now() > entry.second.made_at + kFreshRead;
  });
  std::vector<Task<>> lists;
  for (const Scope& scope : scopes) {
    if (!surveys_.contains(scope)) lists.push_back(list_scope(scope, is_essential));
  }
  co_await all_of(std::move(lists));
  is_surveying_ = false;
  is_free_.notify_all();

  Inventory whole;
  for (const Scope& scope : scopes) {
    const Inventory& part = surveys_[scope].inventory;
    whole.objects.insert(whole.objects.end(), part.objects.begin(), part.objects.end());
    whole.gaps.insert(whole.gaps.end(), part.gaps.begin(), part.gaps.end());
  }
  const std::vector<const Resource*>& known = session_.known.resources.all();
  for (const ObjectSummary& object : objects) {
    const auto serves_it = [&](const Resource* one) {
      return one->is_served && one->crd_name() == object.name;
    };
    if (object.resource->is_crd() && std::ranges::none_of(known, serves_it))
      whole.gaps.push_back({object.name, "", false, fmt::format("no version of {} is served", object.name)});
  }
  co_return whole;
}

Task<> Surveyor::list_scope(const Scope& scope, bool is_essential) {
  Survey& survey = surveys_[scope];
  const Resources& resources = session_.known.resources;
  const std::vector<const Resource*> kinds = stored_kinds(resources, scope.is_namespaced);
  std::vector<Inventory> parts(kinds.size());
  const auto list_one = [&](std::size_t i) {
    return list_into(parts[i], {kinds[i], scope.namespace_name}, is_essential);
  };
  co_await for_each_index(kinds.size(), session_.concurrency(), list_one);
  for (Inventory& part : parts) {
    std::ranges::move(part.objects, std::back_inserter(survey.inventory.objects));
    std::ranges::move(part.gaps, std::back_inserter(survey.inventory.gaps));
  }
  for (const std::string& group : session_.discovery->groups()) {
    const std::string outage = session_.discovery->outage_of(group);
    if (!outage.empty() && std::ranges::count(resources.all(), group, &Resource::group) == 0)
      survey.inventory.gaps.push_back({"", scope.namespace_name, scope.is_namespaced, outage});
  }
  survey.made_at = session_.scheduler.now();
}

Task<> Surveyor::list_into(Inventory& inventory, Collection collection, bool is_essential) {
  const Resource& resource = *collection.resource;
  std::string cause = session_.discovery->outage_of(resource.group);
  if (cause.empty()) {
    Listing listing{.collection = collection,
                    .is_metadata_only = !resource.is("", "PersistentVolumeClaim"),
                    .drops_warnings = true};
    listing.on_object = [&](Value live) { inventory.objects.push_back(ObjectSummary::of(resource, live)); };
    // Someone else's broken conversion webhook must not hold up every delete.
    Situation situation = session_.log.situation_of(nullptr);
    situation.caches_current_at = {};
    if (!is_essential) situation.deadline = {};
    const Answer<std::string> listed = co_await session_.list(listing, situation);
    if (listed) co_return;
    cause = shortened(listed.error().message, 300);
  }
  inventory.gaps.push_back(
      {resource.crd_name(), std::string(collection.namespace_name), resource.is_namespaced, cause});
}

}  // namespace kfast
