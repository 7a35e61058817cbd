#include "apply/wait_ready.h"

#include "apply/readiness.h"
#include "apply/watch.h"

namespace kfast {

Task<> wait_until_ready(Session& session, SchemaLoader& schemas, std::chrono::milliseconds timeout) {
  constexpr std::size_t kMostShown = 3;
  Ledger& ledger = session.ledger;
  std::vector<Item*> items;
  std::map<const Resource*, const Schema*> custom_schemas;
  std::map<std::size_t, Readiness> unready;  // By item index.
  for (Item& item : ledger.items()) {
    if (item.object == nullptr || item.is_defined_again || !may_be_unready(*item.resource, item.manifest))
      continue;
    items.push_back(&item);
    unready[item.index] = {Readiness::State::pending, "it has not been read yet"};
    if (!item.is_custom()) continue;
    const KindSchema* schema = co_await schemas.load(item);
    custom_schemas[item.resource] = schema == nullptr || !item.resource->has_status ? nullptr : schema->root;
  }

  bool has_failure = false;
  const auto update = [&](const Item& item, const Readiness& readiness) {
    has_failure = has_failure || readiness.state == Readiness::State::failed;
    unready[item.index] = readiness;
    if (readiness.state == Readiness::State::ready) unready.erase(item.index);
    std::vector<std::string> awaited;
    for (auto entry = unready.begin(); entry != unready.end() && awaited.size() < kMostShown; ++entry) {
      awaited.push_back(fmt::format("{} ({})", ledger.items()[entry->first].label(), entry->second.reason));
    }
    ledger.report_progress(std::move(awaited), items.size() - unready.size(), items.size());
    return readiness.state != Readiness::State::pending;
  };
  Vigil vigil{deadline_after(timeout.count() > 0 ? timeout : std::chrono::minutes(5))};
  vigil.is_settled = [&](Item& item, Value live) {
    return update(item, readiness_of(*item.resource, live, custom_schemas[item.resource]));
  };
  vigil.on_refusal = [&](Item& item, const Refusal& refusal) {
    update(item, {Readiness::State::failed, refusal.message});
  };
  vigil.is_pointless = [&] { return has_failure; };
  co_await keep_vigil(session, items, vigil);

  const std::string_view late =
      has_failure || session.is_over() ? "not ready" : "not ready when the timeout passed";
  for (const auto& [index, readiness] : unready) {
    const std::string_view verdict =
        readiness.state == Readiness::State::failed ? "will not become ready" : late;
    ledger.report(Ledger::error(ledger.items()[index], fmt::format("{}: {}", verdict, readiness.reason),
                                "kubectl describe shows its events"));
  }
}

}  // namespace kfast
