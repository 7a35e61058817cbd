#include "apply/watch.h"

#include <map>

namespace kfast {
namespace {

class GroupVigil {
 public:
  GroupVigil(Session& session, const Group& group, const Vigil& vigil)
      : session_(session),
        client_(*session.client),
        vigil_(vigil),
        listing_{.collection = group[0]->collection(), .is_metadata_only = vigil.needs_only_metadata} {
    for (Item* item : group) unsettled_.emplace(item->name, item);
    // Selectors give `,`, `=` and `\` a meaning, and some kinds allow them in names.
    if (group.size() == 1 && group[0]->name.find_first_of(",=\\") == std::string::npos)
      listing_.field_selector = "metadata.name=" + group[0]->name;
  }

  Task<> run() {
    const std::function<void(Value, bool)> on_change = [this](Value live, bool is_gone) {
      see(live["metadata"]["name"].text(), is_gone ? Value() : live);
    };
    const std::function<bool()> is_enough = [this] { return is_finished(); };
    Answer<std::string> version = co_await look();
    while (version && !is_finished()) {
      const Clock::time_point start = Clock::now();
      version = co_await watch_objects(client_, listing_, *version, on_change, is_enough);
      if (is_finished()) break;
      // A proxy may end every watch at once.
      co_await client_.sleep(start + kPollInterval - Clock::now());
      if (version && version->empty()) version = co_await look();
    }
    if (version) co_return;
    for (co_await poll(); !is_finished(); co_await poll()) co_await client_.sleep(kPollInterval);
  }

 private:
  static constexpr auto kPollInterval = std::chrono::milliseconds(400);

  [[nodiscard]] bool is_finished() const {
    return unsettled_.empty() || session_.is_over() || Clock::now() >= vigil_.deadline ||
           (vigil_.is_pointless && vigil_.is_pointless());
  }

  void see(std::string_view name, Value live) {
    const auto found = unsettled_.find(name);
    if (found != unsettled_.end() && vigil_.is_settled(*found->second, live)) unsettled_.erase(found);
  }

  Task<Answer<std::string>> look() {
    std::map<std::string_view, Item*> unseen = unsettled_;
    listing_.on_object = [&](Value live) {
      const std::string_view name = live["metadata"]["name"].text();
      unseen.erase(name);
      see(name, live);
    };
    Answer<std::string> version = co_await list_objects(client_, listing_);
    if (version) {
      for (const auto& entry : unseen) see(entry.first, {});
    }
    co_return version;
  }

  Task<> poll() {
    Group group;
    for (const auto& entry : unsettled_) group.push_back(entry.second);
    LiveHandlers handlers;
    handlers.on_live = [this](Item& item, Value live) { see(item.name, live); };
    handlers.on_refusal = [this](Item& item, const Refusal& refusal) {
      if (refusal.is_abandoned) return;
      vigil_.on_refusal(item, refusal);
      unsettled_.erase(item.name);
    };
    co_await read_live(client_, listing_.collection, group, handlers);
  }

  Session& session_;
  Client& client_;
  const Vigil& vigil_;
  Listing listing_;
  std::map<std::string_view, Item*> unsettled_;
};

}  // namespace

Task<> keep_vigil(Session& session, const std::vector<Item*>& items, const Vigil& vigil) {
  std::deque<GroupVigil> vigils;
  std::vector<Task<>> tasks;
  for (const Group& group : group_by_collection(items))
    tasks.push_back(vigils.emplace_back(session, group, vigil).run());
  co_await all_of(std::move(tasks));
}

}  // namespace kfast
