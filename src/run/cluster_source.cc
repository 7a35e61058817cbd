#include "run/cluster_source.h"

#include <algorithm>

#include "plan/applyset.h"
#include "value/edit.h"

namespace kfast {
namespace {

// Below this a LIST saves too little to risk a large collection.
constexpr std::size_t kFewestToList = 4;
// The same for a LIST across namespaces, in requests that it would save.
constexpr std::size_t kFewestToListAcross = 32;
// About how much of a LIST costs the server as much as one more request.
constexpr std::size_t kBytesPerRequest = 20 << 10;

std::size_t rough_size(Value value) {
  std::size_t size = 4 + value.text().size();
  for (const Value item : value.items()) size += rough_size(item);
  for (const Member& member : value.members()) size += member.name().size() + rough_size(member.value);
  return size;
}

// With its last-applied annotation, its managedFields, its defaults and its status.
std::size_t expected_size(const Target& target) { return 500 + 4 * rough_size(target.manifest); }

// A LIST of Secrets would hand us, and the audit log, the values of all the others.
bool may_be_listed(const Target& target) { return !target.is("", "Secret"); }

std::size_t requests_for(std::size_t targets_in_namespace) {
  return targets_in_namespace >= kFewestToList ? 1 : targets_in_namespace;
}

}  // namespace

Task<> ClusterSource::read(const Targets& targets, const Handler& handler) {
  // The version that a CRD of the input gains is not there yet, but the objects exist under the others.
  Collection collection = targets[0]->collection();
  if (const Resource* served = session_.known.resources.served_version_of(*collection.resource))
    collection.resource = served;
  const Handler converting = [&](const Target& target, const Answer<Value>& live) {
    if (!live || !live->exists()) return handler(target, live);
    Arena arena;
    handler(target, with(arena, *live, "apiVersion", target.manifest["apiVersion"]));
  };
  const Handler& on_read = collection.resource == targets[0]->resource ? handler : converting;

  Unseen unseen;
  for (const Target* target : targets) unseen.insert({{target->namespace_name, target->name}, target});
  const Filter any = [](const Target&) { return true; };
  if (targets.size() >= kFewestToList && may_be_listed(*targets[0]))
    co_await read_by_list(collection, unseen, on_read, any);
  Targets rest;
  for (const auto& entry : unseen) rest.push_back(entry.second);
  std::ranges::sort(rest, {}, &Target::index);
  const auto read_one = [&](std::size_t i) { return read_by_name(collection, *rest[i], on_read); };
  co_await for_each_index(rest.size(), session_.concurrency(), read_one);
}

bool ClusterSource::reads_across(std::span<const Targets* const> groups) const {
  std::size_t requests = 0;
  for (const Targets* group : groups) requests += requests_for(group->size());
  const Target& first = *groups[0]->front();
  return requests >= kFewestToListAcross && first.resource->is_served && may_be_listed(first);
}

Task<> ClusterSource::read_across(std::span<const Targets* const> groups, const Handler& handler,
                                  const Filter& may_exist) {
  Unseen unseen;
  for (const Targets* group : groups) {
    for (const Target* target : *group) unseen.insert({{target->namespace_name, target->name}, target});
  }
  const Collection everywhere{groups[0]->front()->resource, ""};
  co_await read_by_list(everywhere, unseen, handler, may_exist);
}

Task<> ClusterSource::read_all(const Targets& targets, const Handler& handler) {
  const std::vector<Targets> groups = group_by_collection(targets);
  const std::vector<std::vector<const Targets*>> resources = group_by_resource(groups);
  const auto read_one = [&](std::size_t i) { return read_resource(resources[i], handler); };
  co_await for_each_index(resources.size(), session_.concurrency(), read_one);
}

Task<> ClusterSource::read_resource(std::span<const Targets* const> groups, const Handler& handler) {
  std::set<const Target*> known;
  const Handler noting = [&](const Target& target, const Answer<Value>& live) {
    known.insert(&target);
    handler(target, live);
  };
  const Filter any = [](const Target&) { return true; };
  if (reads_across(groups)) co_await read_across(groups, noting, any);
  const auto read_rest = [&](std::size_t i) -> Task<> {
    Targets rest = *groups[i];
    std::erase_if(rest, [&](const Target* target) { return known.contains(target); });
    if (!rest.empty()) co_await read(rest, handler);
  };
  co_await for_each_index(groups.size(), session_.concurrency(), read_rest);
}

// Leaves in `unseen` what must still be read in another way.
Task<> ClusterSource::read_by_list(Collection collection, Unseen& unseen, const Handler& handler,
                                   const Filter& may_exist) {
  constexpr std::size_t kListedPerTarget = 8;
  const bool is_across = collection.resource->is_namespaced && collection.namespace_name.empty();
  // What the other way would cost, in bytes of a LIST.
  const auto budget = [&] {
    std::map<std::string_view, std::size_t> counts;
    std::size_t bytes = 0;
    for (const auto& [address, target] : unseen) {
      if (!may_exist(*target)) continue;
      ++counts[address.first];
      bytes += expected_size(*target);
    }
    for (const auto& [name, count] : counts)
      bytes += kBytesPerRequest * (is_across ? requests_for(count) : count);
    return bytes;
  };
  const std::size_t whole_budget = budget();
  Listing listing{.collection = collection,
                  .first_page = std::min<std::size_t>(kListedPerTarget * unseen.size(), 500),
                  .most_page_bytes = std::max<std::size_t>(whole_budget, 256 << 10)};
  std::set<std::string, std::less<>> other_sets;
  listing.on_object = [&](Value live) {
    const Value metadata = live["metadata"];
    const auto [first, last] = unseen.equal_range(
        {is_across ? metadata["namespace"].text() : collection.namespace_name, metadata["name"].text()});
    for (auto entry = first; entry != last; ++entry) handler(*entry->second, live);
    if (on_listed && first == last) other_sets.emplace(set_of(live));
    unseen.erase(first, last);
  };
  // The budget is worked out anew only when half of the targets have been seen, or it would take quadratic
  // time.
  std::size_t each = 0;
  std::size_t counted_at = SIZE_MAX;
  listing.wants_more = [&](std::size_t so_far, std::optional<std::size_t> rest) {
    if (unseen.empty()) return false;
    if (unseen.size() <= counted_at / 2) {
      counted_at = unseen.size();
      each = budget() / counted_at;
    }
    return rest ? *rest <= each * unseen.size() : so_far < whole_budget;
  };
  const Situation situation{.deadline = deadline_};
  const Answer<std::string> version = co_await session_.list(listing, situation);
  if (!version || version->empty()) co_return;
  if (on_listed) on_listed(collection, other_sets);
  for (const auto& entry : std::exchange(unseen, {})) handler(*entry.second, Value());
}

Task<> ClusterSource::read_by_name(Collection collection, const Target& target, const Handler& handler) {
  const Situation situation{.deadline = deadline_};
  const Answer<JsonDocument> live = co_await session_.get(collection, target.name, situation);
  handler(target, live ? Answer<Value>(live->root()) : pass_on(live));
}

}  // namespace kfast
