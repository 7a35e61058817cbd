#pragma once

#include "schema/cache.h"
#include "schema/resource.h"

namespace kfast {

struct ServerSideApply {
  Value manifest;  ///< As it would be sent.
  Value live;
  std::string_view manager;
  const Resource& resource;
  const KindSchema& schema;
  int minor;
};

/// Whether the manager owns exactly the fields that it would own afterwards, and each has the manifest's
/// value. In any doubt it is false.
bool apply_changes_nothing(Arena& arena, const ServerSideApply& apply);

}  // namespace kfast
