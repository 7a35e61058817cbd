#pragma once

#include <optional>
#include <string>
#include <vector>

#include "schema/known_kinds.h"

// A folder of OpenAPI v3 documents, as Kubernetes publishes them and as a server gives them.
namespace kfast {

/// The documents in and below the folder that define anything. Fails if there is none, or one is damaged.
Result<std::vector<JsonDocument>> read_openapi_folder(const std::string& folder);

/// The x of 1.x. The published documents do not say, so it is the release whose core types they resemble
/// most. Nothing if they lack those too.
std::optional<int> minor_version_of(std::span<const JsonDocument> documents);

/// The built-in release `known.minor` answers for the groups that the documents lack.
void add_openapi_documents(std::vector<JsonDocument> documents, KnownKinds& known);

}  // namespace kfast
