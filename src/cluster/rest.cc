#include "cluster/rest.h"

#include "base/encoding.h"
#include "base/text.h"
#include "value/edit.h"

namespace kfast {
namespace {

constexpr std::string_view kMetadataList =
    "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";
constexpr std::string_view kMetadata =
    "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json";

void report_page(const Listing& listing, Value page) {
  const std::string api_version = listing.collection.resource->api_version();
  const Value kind = Value::of_string(listing.collection.resource->kind);
  Arena arena;
  for (const Value item : page["items"].items()) {
    listing.on_object(
        with(arena, with(arena, item, "kind", kind), "apiVersion", Value::of_string(api_version)));
  }
}

}  // namespace

std::string path_of(const Collection& collection) {
  std::string path = api_path(collection.resource->api_version());
  if (!collection.namespace_name.empty())
    path.append("/namespaces/").append(encode_url_part(collection.namespace_name));
  return path.append("/").append(encode_url_part(collection.resource->plural));
}

std::string path_of(const Collection& collection, std::string_view name) {
  return path_of(collection) + "/" + encode_url_part(name);
}

std::string api_path(std::string_view api_version) {
  const auto [first, version] = cut(api_version, '/');
  return version.empty() ? "/api/" + encode_url_part(first)
                         : "/apis/" + encode_url_part(first) + "/" + encode_url_part(version);
}

void add_query(std::string& path, std::string_view key, std::string_view value) {
  if (!value.empty())
    path.append(contains(path, "?") ? "&" : "?").append(key).append("=").append(encode_url_part(value));
}

Answer<JsonDocument> parse_answer(Response response) {
  if (!response.ok()) return tl::unexpected(Refusal::of(response));
  Result<JsonDocument> document = JsonDocument::parse(std::move(response.body));
  if (document && document->root().is_map()) return std::move(*document);
  return tl::unexpected(
      Refusal{.message = "the answer is not a JSON object; is this a Kubernetes API server?"});
}

Task<Answer<JsonDocument>> get_json(Client& client, std::string path, std::string_view accept) {
  Request request{.path = std::move(path), .accept = accept};
  co_return parse_answer(co_await client.send(std::move(request)));
}

Task<Answer<JsonDocument>> get_object(Client& client, Collection collection, std::string_view name,
                                      bool must_finish) {
  Request request{.path = path_of(collection, name), .must_finish = must_finish};
  Response response = co_await client.send(std::move(request));
  if (response.has_status(404)) co_return JsonDocument();
  co_return parse_answer(std::move(response));
}

// Selectors give `,`, `=` and `\` a meaning, and some kinds allow them in names.
void Listing::select_name(std::string_view name) {
  if (name.find_first_of(",=\\") == std::string::npos) field_selector = fmt::format("metadata.name={}", name);
}

std::string Listing::path() const {
  std::string path = path_of(collection);
  add_query(path, "labelSelector", label_selector);
  add_query(path, "fieldSelector", field_selector);
  return path;
}

Task<Answer<std::string>> list_objects(Client& client, const Listing& listing) {
  // Each page costs a round trip, and its size in memory several times.
  constexpr std::size_t kPageBytes = 1 << 20;
  constexpr int kMostRestarts = 2;
  std::string token;
  std::size_t limit = listing.first_page;
  std::size_t bytes = 0;
  for (int restarts = 0;;) {
    std::string path = listing.path();
    // A list in one piece needs no token, so it is the last resort.
    if (restarts < kMostRestarts) add_query(path, "limit", std::to_string(limit));
    add_query(path, "continue", token);
    Request request{.path = std::move(path),
                    .accept = listing.is_metadata_only ? kMetadataList : kJson,
                    .drops_warnings = listing.drops_warnings,
                    .has_large_answer = true,
                    .most_bytes = listing.most_page_bytes};
    Response response = co_await client.send(std::move(request));
    if (response.is_cut_short) co_return std::string();
    const Answer<JsonDocument> page = parse_answer(std::move(response));
    if (!page && page.error().kind == Refusal::Kind::expired && restarts++ < kMostRestarts) {
      token.clear();
      limit = listing.first_page;
      continue;
    }
    if (!page) co_return pass_on(page);
    report_page(listing, page->root());
    const Value metadata = (*page)["metadata"];
    token = metadata["continue"].text();
    if (token.empty()) co_return std::string(metadata["resourceVersion"].text());
    bytes += page->text().size();
    const std::size_t each = 1 + page->text().size() / std::max<std::size_t>((*page)["items"].size(), 1);
    limit = std::max(kPageBytes / each, std::min<std::size_t>(limit, 500));
    const Value left = metadata["remainingItemCount"];
    const auto rest =
        left.exists() ? std::optional(each * static_cast<std::size_t>(left.integer())) : std::nullopt;
    if (listing.wants_more && !listing.wants_more(bytes, rest)) co_return std::string();
  }
}

Task<Answer<std::string>> watch_objects(Client& client, const Listing& listing, std::string resource_version,
                                        const std::function<void(Value, bool)>& on_change,
                                        const std::function<bool()>& is_enough) {
  Request request{.path = listing.path(), .accept = listing.is_metadata_only ? kMetadata : kJson};
  add_query(request.path, "watch", "true");
  add_query(request.path, "resourceVersion", resource_version);
  add_query(request.path, "allowWatchBookmarks", "true");
  // Short, so that a dead connection shows.
  add_query(request.path, "timeoutSeconds", "5");
  request.consume = [&](std::string& body) {
    const std::size_t whole = body.rfind('\n') + 1;
    for (const std::string_view line : split(std::string_view(body).substr(0, whole), '\n')) {
      const Result<JsonDocument> event = JsonDocument::parse(std::string(line));
      if (!event || resource_version.empty()) continue;
      const std::string_view type = (*event)["type"].text();
      resource_version = type == "ERROR" ? "" : (*event)["object"]["metadata"]["resourceVersion"].text();
      if (is_one_of(type, {"ADDED", "MODIFIED", "DELETED"})) on_change((*event)["object"], type == "DELETED");
    }
    body.erase(0, whole);
    return resource_version.empty() || is_enough();
  };
  const Response response = co_await client.send(std::move(request));
  // A watch that was cut goes on from the last change that it reported.
  if (response.ok() || response.fault != Fault::none) co_return resource_version;
  const Refusal refusal = Refusal::of(response);
  if (refusal.kind == Refusal::Kind::expired) co_return std::string();
  co_return tl::unexpected(refusal);
}

}  // namespace kfast
