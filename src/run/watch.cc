#include "run/watch.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "run/cluster_source.h"

namespace kfast {
namespace {

using namespace std::chrono_literals;

// What the watches of one wait share.
struct Budget {
  std::size_t streams = 0;  // A watch holds a place among the requests in flight.
  std::size_t pollers = 0;

  [[nodiscard]] Clock::duration poll_interval() const {
    return std::max<Clock::duration>(400ms, 4ms * pollers);
  }
};

// Targets of one resource, in one namespace or in all.
class CollectionWatch {
 public:
  CollectionWatch(Session& session, Collection collection, const Targets& targets, const Watcher& watcher,
                  Budget& budget)
      : session_(session),
        watcher_(watcher),
        budget_(budget),
        listing_{.collection = collection, .is_metadata_only = watcher.needs_only_metadata} {
    for (const Target* target : targets) open_.emplace(Address(target->namespace_name, target->name), target);
    if (targets.size() == 1) listing_.select_name(targets[0]->name);
  }

  /// False if there is no room for a watch, or the server refuses it.
  Task<bool> watch() {
    if (budget_.streams == 0) co_return false;
    --budget_.streams;
    const std::function<void(Value, bool)> on_change = [this](Value live, bool is_gone) {
      see(address_of(live), live, is_gone);
    };
    const std::function<bool()> is_enough = [this] { return is_finished(); };
    Answer<std::string> version = co_await list();
    while (version && !is_finished()) {
      const Clock::time_point start = session_.scheduler.now();
      version = co_await watch_objects(*session_.client, listing_, *version, on_change, is_enough);
      // A proxy may end every watch at once.
      co_await sleep_until(start + 400ms);
      if (version && version->empty() && !is_finished()) version = co_await list();
    }
    ++budget_.streams;
    co_return version.has_value();
  }

  Task<> watch_or_poll() {
    const bool has_watched = co_await watch();
    if (has_watched) co_return;
    const LiveSource::Handler handler = [this](const Target& target, const Answer<Value>& live) {
      const Address address(target.namespace_name, target.name);
      if (live) return see(address, *live, !live->exists());
      // A server that is down for a while has not said that the object cannot be read.
      if (live.error().kind == Refusal::Kind::abandoned || live.error().kind == Refusal::Kind::unavailable)
        return;
      watcher_.on_refusal(target, live.error());
      open_.erase(address);
    };
    ClusterSource source(session_, watcher_.deadline);
    ++budget_.pollers;
    // Each is read at least once, however short the time.
    for (Targets targets = open_targets(); !targets.empty();
         targets = is_finished() ? Targets() : open_targets()) {
      co_await source.read(targets, handler);
      co_await sleep_until(session_.scheduler.now() + budget_.poll_interval());
    }
    --budget_.pollers;
  }

  [[nodiscard]] Targets open_targets() const {
    Targets targets;
    for (const auto& [address, target] : open_) {
      if (!watcher_.is_settled(*target)) targets.push_back(target);
    }
    return targets;
  }

 private:
  using Address = std::pair<std::string_view, std::string_view>;

  static Address address_of(Value live) {
    return {live["metadata"]["namespace"].text(), live["metadata"]["name"].text()};
  }

  bool is_finished() {
    while (!open_.empty() && watcher_.is_settled(*open_.begin()->second)) open_.erase(open_.begin());
    return open_.empty() || session_.is_over() || session_.scheduler.now() >= watcher_.deadline;
  }

  Task<> sleep_until(Clock::time_point time) {
    while (!is_finished() && session_.scheduler.now() < time) co_await session_.client->sleep(50ms);
  }

  void see(const Address& address, Value live, bool is_gone) {
    const auto found = open_.find(address);
    if (found != open_.end() && !watcher_.is_settled(*found->second))
      watcher_.on_state(*found->second, live, is_gone);
  }

  Task<Answer<std::string>> list() {
    std::map<Address, const Target*> unseen = open_;
    listing_.on_object = [&](Value live) {
      unseen.erase(address_of(live));
      see(address_of(live), live, false);
    };
    const Situation situation{.deadline = watcher_.deadline};
    Answer<std::string> version = co_await session_.list(listing_, situation);
    if (version) {
      for (const auto& entry : unseen) see(entry.first, {}, true);
    }
    co_return version;
  }

  Session& session_;
  const Watcher& watcher_;
  Budget& budget_;
  Listing listing_;
  std::map<Address, const Target*> open_;
};

Task<> watch_resource(Session& session, Targets targets, const Watcher& watcher, Budget& budget) {
  // With more, one watch across namespaces is tried first.
  constexpr std::size_t kFewNamespaces = 4;
  if (group_by_collection(targets).size() > kFewNamespaces) {
    const Collection everywhere{targets[0]->resource, ""};
    CollectionWatch across(session, everywhere, targets, watcher, budget);
    const bool has_watched = co_await across.watch();
    if (has_watched) co_return;
    targets = across.open_targets();
  }
  std::deque<CollectionWatch> watches;
  std::vector<Task<>> tasks;
  for (const Targets& group : group_by_collection(targets))
    tasks.push_back(
        watches.emplace_back(session, group[0]->collection(), group, watcher, budget).watch_or_poll());
  co_await all_of(std::move(tasks));
}

}  // namespace

Task<> watch_targets(Session& session, const Targets& targets, const Watcher& watcher) {
  std::map<const Resource*, Targets> by_resource;
  for (const Target* target : targets) by_resource[target->resource].push_back(target);
  Budget budget{.streams = session.client->capacity() / 2};
  std::vector<Task<>> tasks;
  tasks.reserve(by_resource.size());
  for (auto& entry : by_resource)
    tasks.push_back(watch_resource(session, std::move(entry.second), watcher, budget));
  co_await all_of(std::move(tasks));
}

std::string finalizers_of(Value live) {
  std::vector<std::string_view> names;
  for (const Value name : live["metadata"]["finalizers"].items()) names.push_back(name.text());
  if (live["kind"].text() == "Namespace") {
    for (const Value name : live["spec"]["finalizers"].items()) names.push_back(name.text());
  }
  return join(names, ", ");
}

}  // namespace kfast
