#pragma once

#include <map>
#include <string>

#include "cluster/disk_cache.h"
#include "cluster/rest.h"

namespace kfast {

/// The server's OpenAPI v3 documents, one for each group and version, from the disk cache where it can.
class OpenApi {
 public:
  OpenApi(Client& client, DiskCache cache, Counters& counters)
      : client_(client), cache_(std::move(cache)), counters_(counters) {}

  /// Asks which documents there are, and for their hashes. Must have ended before `fetch`.
  Task<> load_index();

  /// The document's root is absent if the server publishes none.
  Task<Result<JsonDocument>> fetch(std::string api_version);

 private:
  Result<JsonDocument> parse(std::string text);

  Client& client_;
  DiskCache cache_;
  Counters& counters_;
  Answer<JsonDocument> index_;
};

}  // namespace kfast
