#include "apply/live_reads.h"

#include <algorithm>
#include <map>

namespace kfast {
namespace {

// Below this a LIST saves too little to risk a large collection.
constexpr std::size_t kFewestToList = 4;
// About how many listed objects cost the server as much as one GET.
constexpr std::size_t kListedPerGet = 8;

using Unseen = std::multimap<std::string_view, Item*>;

// Leaves in `unseen` what must still be read by name.
Task<> read_by_list(Client& client, Collection collection, Unseen& unseen, const LiveHandlers& handlers) {
  std::size_t listed = 0;
  const std::size_t budget = kListedPerGet * unseen.size();
  Listing listing{.collection = collection, .first_page = std::min<std::size_t>(budget, 500)};
  listing.on_object = [&](Value live) {
    ++listed;
    const auto [first, last] = unseen.equal_range(live["metadata"]["name"].text());
    for (auto entry = first; entry != last; ++entry) handlers.on_live(*entry->second, live);
    unseen.erase(first, last);
  };
  listing.wants_more = [&](std::optional<std::size_t> left) {
    return !unseen.empty() && (left ? *left <= kListedPerGet * unseen.size() : listed < budget);
  };
  const Answer<std::string> version = co_await list_objects(client, listing);
  if (!version || version->empty()) co_return;
  for (const auto& entry : std::exchange(unseen, {})) handlers.on_live(*entry.second, {});
}

Task<> read_by_name(Client& client, Collection collection, Item& item, const LiveHandlers& handlers) {
  const Answer<JsonDocument> live = co_await get_object(client, collection, item.name);
  if (live) {
    handlers.on_live(item, live->root());
  } else {
    handlers.on_refusal(item, live.error());
  }
}

}  // namespace

std::vector<Group> group_by_collection(const std::vector<Item*>& items) {
  std::vector<Group> groups;
  std::map<std::pair<const Resource*, std::string_view>, std::size_t> index_of;
  for (Item* item : items) {
    const auto [entry, is_new] = index_of.try_emplace({item->resource, item->namespace_name}, groups.size());
    (is_new ? groups.emplace_back() : groups[entry->second]).push_back(item);
  }
  return groups;
}

Task<> read_live(Client& client, Collection collection, const Group& group, const LiveHandlers& handlers) {
  Unseen unseen;
  for (Item* item : group) unseen.emplace(item->name, item);
  // A LIST of Secrets would hand us, and the audit log, the values of all the others.
  if (group.size() >= kFewestToList && !group[0]->is("", "Secret"))
    co_await read_by_list(client, collection, unseen, handlers);
  Group rest;
  for (const auto& entry : unseen) rest.push_back(entry.second);
  std::ranges::sort(rest, {}, &Item::index);
  const auto read_one = [&](std::size_t i) { return read_by_name(client, collection, *rest[i], handlers); };
  co_await for_each_index(rest.size(), client.concurrency(), read_one);
}

}  // namespace kfast
