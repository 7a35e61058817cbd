#pragma once

#include "deploy/rights_check.h"
#include "verbs/cluster_plan.h"

namespace kfast {

/// Tells `rights` all that a deploy needs to carry out the plan. That leaves out what only a rollback needs.
void add_needed_rights(const ClusterPlan& plan, const review::Review& review, Pruner& pruner,
                       bool is_server_side, RightsCheck& rights);

}  // namespace kfast
