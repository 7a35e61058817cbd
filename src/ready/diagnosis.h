#pragma once

#include <string>
#include <vector>

#include "ready/pod_cause.h"
#include "ready/workload.h"

namespace kfast::ready {

/// Pods that are not ready for one cause.
struct PodGroup {
  PodCause cause;   ///< That of `pod`. It names the container whose log to fetch.
  std::string pod;  ///< The name of the one that tells most.
  std::size_t count = 0;
  /// They are of an earlier revision, and a StatefulSet does not go on until they are ready or deleted.
  bool is_outdated = false;
};

/// Why a workload is not ready. It refers to nothing. Its texts are not yet masked or printable.
struct Diagnosis {
  std::string refusal;           ///< Why Pods could not be created, such as a quota; or empty.
  std::vector<PodGroup> groups;  ///< The most telling first.
  /// There are new Pods, and none of them will get ready unless someone steps in.
  bool is_doomed = false;
};

Diagnosis diagnose(const Workload& workload);

/// `Pod web-1 and 2 more: container app keeps crashing`.
std::string to_string(const PodGroup& group);

}  // namespace kfast::ready
