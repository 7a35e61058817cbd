#pragma once

#include <span>
#include <string>
#include <vector>

#include "schema/resource.h"

// From a workload to its Pods. The items of a list have no `kind`, so it is always given apart.
namespace kfast::ready {

/// Whether it is a Pod, or a built-in kind that makes Pods.
bool has_pods(const Resource& resource);

/// The plural, in `apps/v1`, of what must be listed to tell this revision's Pods from older ones:
/// `replicasets`, `controllerrevisions`, or empty for nothing.
std::string_view revisions_plural(std::string_view kind);

/// The `labelSelector` that lists the workload's Pods and revisions, not yet escaped for a URL. Empty for a
/// Pod.
std::string selector_of(std::string_view kind, Value live);

/// A workload and what was listed around it. A list that could not be read is left empty, and each may
/// hold what belongs to other workloads too.
struct Workload {
  std::string_view kind;
  Value live;
  std::span<const Value> revisions;
  std::span<const Value> pods;  ///< Not needed for a bare Pod.
  std::span<const Value> events;
};

/// What makes this revision's Pods: a Deployment's ReplicaSet, absent if there is none yet, or else the
/// workload.
Value pod_owner(const Workload& workload);

/// Whether `owner` is the controller of `object`.
bool is_controlled_by(Value object, Value owner);

/// The Pods of the workload's present template, without those that are being deleted.
std::vector<Value> current_pods(const Workload& workload);

}  // namespace kfast::ready
