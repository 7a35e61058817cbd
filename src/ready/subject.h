#pragma once

#include <cstdint>

#include "schema/resource.h"
#include "schema/schema.h"

namespace kfast::ready {

class Rule;

/// What the judge must remember of an object as this run left it. It refers to nothing. A hash is 0
/// where there was nothing to hash.
struct Baseline {
  std::uint64_t uid = 0;
  std::int64_t generation = 0;
  std::uint64_t pod_template = 0;
  /// The status, if this run changed an object that already had one: it may describe the old spec.
  std::uint64_t earlier_status = 0;
  /// The condition of a Deployment whose deadline had passed in an earlier generation.
  std::uint64_t earlier_deadline = 0;
  bool was_written = false;
};

enum class Write : std::uint8_t { none, created, changed };

/// `object` is the server's answer to this run's write, or the read that found nothing to change.
Baseline baseline_of(Value object, Write write);

/// Ignores the order of keys. 0 for a value that is not set.
std::uint64_t hash_of(Value value);

/// What the run knows of an object that it waits for.
struct Subject {
  const Resource* resource = nullptr;
  Value manifest;                  ///< Only `spec.type`, `spec.paused` and `spec.suspend` are read.
  const Schema* schema = nullptr;  ///< Of a custom kind, if known. It tells what status to expect.
  const Rule* rule = nullptr;      ///< The user's, which takes the place of the kind's own.
  Baseline baseline;
  bool binds_at_first_pod = false;  ///< For a claim: its class has `WaitForFirstConsumer`.
  bool must_end = false;            ///< For a Pod: it is a hook, and ready only once it has succeeded.
};

}  // namespace kfast::ready
