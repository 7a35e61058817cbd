#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "cluster/client.h"
#include "cluster/refusal.h"
#include "schema/resource.h"
#include "value/json_reader.h"

namespace kfast {

/// A collection of a namespaced resource with no namespace is that of all namespaces.
std::string path_of(const Collection& collection);
std::string path_of(const Collection& collection, std::string_view name);

/// `/api/v1` or `/apis/apps/v1`.
std::string api_path(std::string_view api_version);

/// Adds `key=value` to the query of a path, unless the value is empty.
void add_query(std::string& path, std::string_view key, std::string_view value);

/// The body of a successful response.
Answer<JsonDocument> parse_answer(Response response);

Task<Answer<JsonDocument>> get_json(Client& client, std::string path, std::string_view accept = kJson);

/// The document's root is absent if the object does not exist.
Task<Answer<JsonDocument>> get_object(Client& client, Collection collection, std::string_view name,
                                      bool must_finish = false);

struct Listing {
  Collection collection;
  std::string label_selector;
  std::string field_selector;
  bool is_metadata_only = false;
  bool drops_warnings = false;
  std::size_t first_page = 500;
  /// A larger page ends the list early, before it is all received.
  std::size_t most_page_bytes = SIZE_MAX;
  /// Gets each object, with its apiVersion and kind. After an expired token the list starts over, so
  /// an object may come twice.
  std::function<void(Value)> on_object;
  /// Asked between pages, with the bytes so far, and an estimate of the rest if the server allows one. May be
  /// empty.
  std::function<bool(std::size_t, std::optional<std::size_t>)> wants_more;

  /// Narrows it to one object, unless the name cannot stand in a selector.
  void select_name(std::string_view name);
  [[nodiscard]] std::string path() const;
};

/// The resourceVersion to watch from; empty if it ended early.
Task<Answer<std::string>> list_objects(Client& client, const Listing& listing);

/// Reports changes after `resource_version` for some seconds, or until `is_enough`. A deleted object
/// comes with `is_gone`. Gives the version to go on from; empty if the caller must list again.
Task<Answer<std::string>> watch_objects(Client& client, const Listing& listing, std::string resource_version,
                                        const std::function<void(Value, bool is_gone)>& on_change,
                                        const std::function<bool()>& is_enough);

}  // namespace kfast
