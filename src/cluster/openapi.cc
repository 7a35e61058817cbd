#include "cluster/openapi.h"

#include "base/text.h"
#include "schema/bundle.h"

namespace kfast {

Task<> OpenApi::load_index() { index_ = co_await get_json(client_, "/openapi/v3"); }

Task<Result<JsonDocument>> OpenApi::fetch(std::string api_version) {
  if (!index_) co_return fail("{}", index_.error().message);
  const std::string api = api_path(api_version);
  const std::string_view url =
      (*index_)["paths"][std::string_view(api).substr(1)]["serverRelativeURL"].text();
  if (url.empty()) co_return JsonDocument();
  const std::string_view hash = cut(cut(url, '?').second, '=').second;
  Request request{.path = "/openapi/v3" + api, .has_large_answer = true};
  add_query(request.path, "hash", hash);
  const std::string key = client_.settings().server.origin() + client_.settings().server.path + request.path;
  if (std::optional<std::string> cached = hash.empty() ? std::nullopt : cache_.find(key)) {
    ++counters_.schema_cache_hits;
    co_return parse(std::move(*cached));
  }
  Tries tries;
  Response response = co_await client_.send(std::move(request), tries);
  if (!response.ok()) co_return fail("{}", Refusal::of(response).message);
  ++counters_.schema_downloads;
  // After a redirect this is the document of another hash.
  const bool may_keep = !hash.empty() && tries.total == 0;
  Result<JsonDocument> document = parse(std::move(response.body));
  if (document && may_keep) cache_.store(key, essentials_of(document->root()));
  co_return document;
}

Result<JsonDocument> OpenApi::parse(std::string text) {
  ++counters_.schema_parses;
  Result<JsonDocument> document = JsonDocument::parse(std::move(text));
  if (document && !(*document)["components"].is_map()) return fail("the answer is not an OpenAPI document");
  return document;
}

}  // namespace kfast
