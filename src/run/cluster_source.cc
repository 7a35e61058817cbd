#include "run/cluster_source.h"

#include <algorithm>

#include "value/edit.h"

namespace kfast {
namespace {

// Below this a LIST saves too little to risk a large collection.
constexpr std::size_t kFewestToList = 4;
// About how many listed objects cost the server as much as one GET.
constexpr std::size_t kListedPerGet = 8;

}  // namespace

Task<> ClusterSource::read(const Targets& targets, const Handler& handler) {
  // The version that a CRD of the input gains is not there yet, but the objects exist under the others.
  Collection collection = targets[0]->collection();
  const Resource& wanted = *collection.resource;
  const Resource* served =
      wanted.is_served ? nullptr : session_.known.resources.find_served(wanted.group, wanted.kind);
  if (served != nullptr) collection.resource = served;
  const Handler converting = [&](const Target& target, const Answer<Value>& live) {
    if (!live || !live->exists()) return handler(target, live);
    Arena arena;
    handler(target, with(arena, *live, "apiVersion", target.manifest["apiVersion"]));
  };
  const Handler& on_read = served == nullptr ? handler : converting;

  Unseen unseen;
  for (const Target* target : targets) unseen.emplace(target->name, target);
  // A LIST of Secrets would hand us, and the audit log, the values of all the others.
  if (targets.size() >= kFewestToList && !targets[0]->is("", "Secret"))
    co_await read_by_list(collection, unseen, on_read);
  Targets rest;
  for (const auto& entry : unseen) rest.push_back(entry.second);
  std::ranges::sort(rest, {}, &Target::index);
  const auto read_one = [&](std::size_t i) { return read_by_name(collection, *rest[i], on_read); };
  co_await for_each_index(rest.size(), session_.concurrency(), read_one);
}

// Leaves in `unseen` what must still be read by name.
Task<> ClusterSource::read_by_list(Collection collection, Unseen& unseen, const Handler& handler) {
  std::size_t listed = 0;
  const std::size_t budget = kListedPerGet * unseen.size();
  Listing listing{.collection = collection, .first_page = std::min<std::size_t>(budget, 500)};
  listing.on_object = [&](Value live) {
    ++listed;
    const auto [first, last] = unseen.equal_range(live["metadata"]["name"].text());
    for (auto entry = first; entry != last; ++entry) handler(*entry->second, live);
    unseen.erase(first, last);
  };
  listing.wants_more = [&](std::optional<std::size_t> left) {
    return !unseen.empty() && (left ? *left <= kListedPerGet * unseen.size() : listed < budget);
  };
  const Situation situation{.deadline = deadline_};
  const Answer<std::string> version = co_await session_.list(listing, situation);
  if (!version || version->empty()) co_return;
  for (const auto& entry : std::exchange(unseen, {})) handler(*entry.second, Value());
}

Task<> ClusterSource::read_by_name(Collection collection, const Target& target, const Handler& handler) {
  const Answer<JsonDocument> live = co_await session_.get(collection, target.name, deadline_);
  handler(target, live ? Answer<Value>(live->root()) : pass_on(live));
}

}  // namespace kfast
