#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "value/value.h"

namespace kfast::ready {

/// Why one Pod is not ready.
struct PodCause {
  /// From the least telling to the most.
  enum class Type : std::uint8_t {
    starting,  ///< Nothing is known to be wrong.
    stopped,   ///< From outside, as by an eviction.
    unscheduled,
    warned,      ///< An event tells of a failing probe, mount or sandbox.
    image_pull,  ///< The registry is slow, down or refuses; a later try may work.
    crashed,     ///< Not yet again and again.
    crash_loop,
    cannot_start,  ///< The container cannot be configured or run.
    no_such_image,
  };
  /// Which run of the container has a log that may tell more.
  enum class Log : std::uint8_t { none, current, previous };

  Type type = Type::starting;
  std::string text;       ///< In the cluster's own words, so not yet masked or printable.
  std::string container;  ///< Empty if it is about the whole Pod.
  Log log = Log::none;
  /// Equal for one cause even where the texts differ, as by an address or a time.
  std::string key;
};

/// Nothing for a Pod that is ready or has succeeded. `events` may hold those of other objects too.
std::optional<PodCause> cause_of(Value pod, std::span<const Value> events);

}  // namespace kfast::ready
