#pragma once

#include <span>

#include "review/object_review.h"

// The effects that depend on other objects than the one that changes.
namespace kfast::review {

struct ReviewedTarget {
  const Target* target;
  ObjectReview* review;
  Value live;  ///< Absent if there is none.
};

/// Where the cluster's other workloads, or its autoscalers, could bear on the targets.
struct Neighbourhood {
  std::vector<std::string_view> of_changed_configuration;
  std::vector<std::string_view> of_changed_replicas;
};

Neighbourhood neighbourhood_of(std::span<const ReviewedTarget> targets);

/// Adds `stale-config` and `replicas`. `others` are objects that exist and stay; those among the targets are
/// passed over. Unless `knows_live_counts`, an autoscaler may have left a workload at any count.
void add_effects_on_neighbours(std::span<const ReviewedTarget> targets, std::span<const Value> others,
                               bool knows_live_counts);

}  // namespace kfast::review
