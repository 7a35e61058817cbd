#pragma once

#include <string>

#include "schema/resource.h"
#include "schema/schema.h"

namespace kfast {

struct Readiness {
  enum class State : std::uint8_t { ready, pending, failed };

  State state = State::ready;
  std::string reason;
};

/// False if every object of the kind, or with this manifest, is ready as soon as it exists.
bool may_be_unready(const Resource& resource, Value manifest);

/// `schema` is that of a custom resource, or null. It tells whether a status is to be expected.
Readiness readiness_of(const Resource& resource, Value live, const Schema* schema);

}  // namespace kfast
