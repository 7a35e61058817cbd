#include "run/surveyor.h"

#include <algorithm>

#include "base/text.h"
#include "plan/resolve.h"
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
  if (target.manifest.exists()) dropped_owners_[&target] = owners_dropped_by(target.manifest, live);
  if (!needed_.empty() && needs_input_) needed_[seen_[&target].uid] = &target;
}

void Surveyor::need_only(Targets targets) {
  other_needed_ = std::move(targets);
  needs_input_ = false;
  needed_.clear();
  forget_surveys();
}

void Surveyor::forget_surveys() {
  surveys_.clear();
  allowed_uids_.clear();
}

// By UID, since some objects are served in two groups; and by name, since not all exist or were seen.
void Surveyor::index_needed() {
  if (!needed_.empty()) return;
  Targets targets = other_needed_;
  for (const Target& target : session_.targets) {
    if (target.manifest.exists() && needs_input_) targets.push_back(&target);
  }
  for (const Target* target : targets) {
    needed_[identity_of(*target)] = target;
    if (const auto seen = seen_.find(target); seen != seen_.end()) needed_[seen->second.uid] = target;
  }
}

void Surveyor::index_unselected() {
  if (!unselected_targets_.empty()) return;
  unselected_targets_ =
      resolve_targets(session_.arena, session_.manifests.unselected, session_.known.resources,
                      {session_.demanded_namespace(), session_.default_namespace()})
          .targets;
  for (const Target& target : unselected_targets_) {
    if (target.manifest.exists()) unselected_[identity_of(target)] = &target;
  }
}

const Target* Surveyor::unselected(const Collection& collection, std::string_view name) {
  index_unselected();
  const auto found = unselected_.find(identity_of(collection, name));
  return found == unselected_.end() ? nullptr : found->second;
}

bool Surveyor::is_needed(const ObjectSummary& object) {
  index_needed();
  return needed_.contains(object.uid) || needed_.contains(identity_of(object.collection(), object.name));
}

Inventory Surveyor::with_needed(Inventory inventory, const GuardRules& rules) {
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
  if (rules.purpose != GuardRules::Purpose::prune) return inventory;
  // Prune comes after all writes, also in a preview.
  for (ObjectSummary& object : inventory.objects) {
    if (object.needed_as == nullptr) continue;
    for (const std::string& owner : dropped_owners_[object.needed_as]) std::erase(object.owners, owner);
  }
  return inventory;
}

void Surveyor::mark_going_and_unselected(Inventory& inventory, std::span<const ObjectSummary> objects,
                                         const GuardRules& rules) {
  std::set<std::string_view> deleted;
  for (const ObjectSummary& object : objects) deleted.insert(object.uid);
  for (ObjectSummary& object : inventory.objects) {
    object.is_going = object.is_going || allowed_uids_.contains(object.uid);
    if (rules.purpose == GuardRules::Purpose::prune && !unselected_.empty() && object.needed_as == nullptr &&
        !deleted.contains(object.uid))
      object.needed_as = unselected(object.collection(), object.name);
  }
}

Task<std::vector<Ruling>> Surveyor::rule_on(std::span<const ObjectSummary> objects, GuardRules rules) {
  std::vector<Ruling> rulings = guard_deletes(objects, with_needed({}, rules), rules);
  std::vector<ObjectSummary> allowed;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    if (rulings[i].allows()) allowed.push_back(objects[i]);
  }
  if (allowed.empty()) co_return rulings;
  Inventory inventory = co_await survey(allowed, rules);
  if (!inventory.gaps.empty() && !session_.is_over() && !std::exchange(has_told_of_gaps_, true)) {
    session_.outcomes.report(
        {.severity = Severity::note,
         .message = fmt::format("{} could not be searched for what a delete takes along, such as: {}",
                                counted(inventory.gaps.size(), "kind"), inventory.gaps[0].cause),
         .rule = id_of(Rule::delete_guard)});
  }
  index_unselected();
  inventory = with_needed(std::move(inventory), rules);
  mark_going_and_unselected(inventory, allowed, rules);
  std::vector<Ruling> final_rulings = guard_deletes(allowed, inventory, rules);
  for (std::size_t i = 0; i < allowed.size(); ++i) {
    if (final_rulings[i].allows()) allowed_uids_.insert(allowed[i].uid);
  }
  auto next = final_rulings.begin();
  for (Ruling& ruling : rulings) {
    if (ruling.allows()) ruling = std::move(*next++);
  }
  co_return rulings;
}

Task<> Surveyor::rule_on_candidates(std::span<PruneCandidate> candidates, GuardRules rules) {
  if (candidates.empty()) co_return;
  std::vector<ObjectSummary> objects;
  objects.reserve(candidates.size());
  for (const PruneCandidate& candidate : candidates) objects.push_back(candidate.object);
  std::vector<Ruling> rulings = co_await rule_on(objects, rules);
  for (std::size_t i = 0; i < rulings.size(); ++i) candidates[i].ruling = std::move(rulings[i]);
}

std::set<Surveyor::Scope> Surveyor::scopes_for(std::span<const ObjectSummary* const> objects) {
  using enum Scope::Kinds;
  // Past this, one list for all namespaces costs less than one for each.
  constexpr std::size_t kMostScopes = 16;
  std::set<Scope> scopes;
  for (const ObjectSummary* object : objects) {
    // A namespaced object can own only its neighbours; any other can own anything.
    scopes.insert(
        {namespaced, object->resource->is("", "Namespace") ? object->name : object->namespace_name});
    if (!object->resource->is_namespaced) scopes.insert({cluster_scoped});
    if (object->resource->is("", "PersistentVolumeClaim")) scopes.insert({volumes});
  }
  if (scopes.contains({cluster_scoped})) scopes.erase({volumes});
  if (scopes.contains({namespaced}) || scopes.size() > kMostScopes) {
    std::erase_if(scopes, [](const Scope& scope) { return scope.kinds == namespaced; });
    scopes.insert({namespaced});
  }
  return scopes;
}

// What is found to go along may in turn take things from places that were not listed yet.
Task<Inventory> Surveyor::survey(std::span<const ObjectSummary> objects, GuardRules rules) {
  const bool is_essential = std::ranges::any_of(objects, [](const ObjectSummary& object) {
    return object.resource->is("", "Namespace") || object.resource->is_crd();
  });
  Inventory whole;
  for (std::set<Scope> listed; !session_.is_over();) {
    std::vector<const ObjectSummary*> going = all_that_goes(objects, whole, rules);
    // A volume that goes with its claim is not worth a search of the whole cluster for what it owns.
    going.erase(std::remove_if(going.begin() + std::ssize(objects), going.end(),
                               [](const ObjectSummary* one) { return !one->tied_to.empty(); }),
                going.end());
    const std::set<Scope> scopes = scopes_for(going);
    if (std::ranges::includes(listed, scopes)) break;
    whole = co_await list_scopes(scopes, is_essential);
    listed.insert(scopes.begin(), scopes.end());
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

Task<Inventory> Surveyor::list_scopes(const std::set<Scope>& scopes, bool is_essential) {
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
  co_return whole;
}

Task<> Surveyor::list_scope(const Scope& scope, bool is_essential) {
  Survey& survey = surveys_[scope];
  const Resources& resources = session_.known.resources;
  const bool is_namespaced = scope.kinds == Scope::Kinds::namespaced;
  std::vector<const Resource*> kinds = stored_kinds(resources, is_namespaced);
  if (scope.kinds == Scope::Kinds::volumes)
    std::erase_if(kinds, [](const Resource* kind) { return !kind->is("", "PersistentVolume"); });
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
      survey.inventory.gaps.push_back({"", scope.namespace_name, is_namespaced, outage, group});
  }
  survey.made_at = session_.scheduler.now();
}

Task<> Surveyor::list_into(Inventory& inventory, Collection collection, bool is_essential) {
  const Resource& resource = *collection.resource;
  std::string cause = session_.discovery->outage_of(resource.group);
  if (cause.empty()) {
    Listing listing{
        .collection = collection,
        .is_metadata_only = !resource.is("", "PersistentVolumeClaim") && !resource.is("", "PersistentVolume"),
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
  inventory.gaps.push_back({resource.crd_name(), std::string(collection.namespace_name),
                            resource.is_namespaced, cause, resource.group});
}

}  // namespace kfast
