#include "apply/schema_loader.h"

namespace kfast {

void SchemaLoader::prefetch() {
  if (std::exchange(has_prefetched_, true)) return;
  for (const Item* item : session_.ledger.open_items()) start(*item);
}

bool SchemaLoader::is_at_hand(const Item& item) const {
  const auto found = is_loaded_.find(item.object->api_version);
  return item.crd != nullptr || !session_.openapi || (found != is_loaded_.end() && found->second);
}

void SchemaLoader::start(const Item& item) {
  if (is_at_hand(item) || is_loaded_.contains(item.object->api_version)) return;
  is_loaded_.emplace(item.object->api_version, false);
  fetches_.push_back(fetch(std::string(item.object->api_version)));
}

Task<> SchemaLoader::fetch(std::string api_version) {
  Result<JsonDocument> document = co_await session_.openapi->fetch(api_version);
  if (document) session_.known.schemas.add_document(std::move(*document));
  is_loaded_[api_version] = true;
  loaded_.notify_all();
}

Task<const KindSchema*> SchemaLoader::load(const Item& item) {
  start(item);
  while (!is_at_hand(item)) co_await loaded_.wait();
  const KindSchema* schema = session_.known.schemas.find(item.object->api_version, item.object->kind);
  if (schema != nullptr || item.is_custom()) co_return schema;
  // A merge patch would replace lists that others add to. Like kubectl, fall back on what is compiled in.
  if (!std::exchange(uses_builtin_, true)) {
    session_.known.schemas.use_builtin(session_.known.minor);
    ++session_.counters.schema_parses;
  }
  co_return session_.known.schemas.find(item.object->api_version, item.object->kind);
}

}  // namespace kfast
