#include "run/schema_loader.h"

#include "base/text.h"

namespace kfast {

void SchemaLoader::prefetch() {
  if (std::exchange(has_prefetched_, true)) return;
  for (const Target* target : outcomes_.open_targets()) start(*target);
}

bool SchemaLoader::is_at_hand(const Target& target) const {
  const auto found = downloads_.find(target.object->api_version);
  return target.crd != nullptr || !openapi_ || (found != downloads_.end() && found->second.has_ended);
}

void SchemaLoader::start(const Target& target) {
  if (is_at_hand(target) || downloads_.contains(target.object->api_version)) return;
  downloads_.emplace(target.object->api_version, Download());
  fetches_.push_back(fetch(std::string(target.object->api_version)));
}

Task<> SchemaLoader::fetch(std::string api_version) {
  // Requests that are ready go out first, so that the server works while a cached document is parsed.
  co_await scheduler_.sleep({});
  Result<JsonDocument> document = co_await openapi_->fetch(api_version);
  downloads_[api_version] = {true, document ? "" : shortened(document.error().message, 300)};
  if (document && document->root().exists()) known_.schemas.add_document(std::move(*document));
  loaded_.notify_all();
}

Task<> SchemaLoader::load(const Target& target) {
  start(target);
  while (!is_at_hand(target)) co_await loaded_.wait();
}

Task<> SchemaLoader::load_core() {
  const Object pod{.api_version = "v1", .kind = "Pod"};
  const Target target{.object = &pod, .resource = known_.resources.find("v1", "Pod")};
  co_await load(target);
  if (target.resource != nullptr) find(target);
}

const KindSchema* SchemaLoader::find(const Target& target) {
  const KindSchema* schema = known_.schemas.find(target.object->api_version, target.object->kind);
  if (schema != nullptr || target.is_custom()) return schema;
  // A merge patch would replace lists that others add to. Like kubectl, fall back on what is compiled in.
  if (!std::exchange(uses_builtin_, true)) {
    known_.schemas.use_builtin(known_.minor);
    ++counters_.schema_parses;
    if (const std::string_view failure = failure_of(target); !failure.empty()) {
      outcomes_.report(
          {.severity = Severity::note,
           .message = fmt::format("the built-in schemas are used, since the server's could not be "
                                  "downloaded: {}",
                                  failure),
           .rule = id_of(Rule::not_checked)});
    }
  }
  return known_.schemas.find(target.object->api_version, target.object->kind);
}

std::string_view SchemaLoader::failure_of(const Target& target) const {
  const auto found = downloads_.find(target.object->api_version);
  return found == downloads_.end() ? std::string_view() : found->second.failure;
}

}  // namespace kfast
