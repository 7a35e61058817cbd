#pragma once

#include <cstdint>
#include <limits>

#include "validate/field.h"
#include "validate/release.h"

namespace kfast::admission {

/// One of the Pod Security Standards, as a version of Kubernetes defined it.
struct PodStandard {
  enum class Level : std::uint8_t { privileged, baseline, restricted };
  static constexpr std::int64_t kLatest = std::numeric_limits<std::int64_t>::max();

  Level level = Level::privileged;
  std::int64_t minor = kLatest;

  bool operator==(const PodStandard&) const = default;
};

/// Reports each field of a Pod or a pod template that the standard forbids, and says whether there is none.
bool check_pod_standard(const Field& pod, PodStandard standard, const Release& release, Severity severity);

}  // namespace kfast::admission
