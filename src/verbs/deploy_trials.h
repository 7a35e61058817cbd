#pragma once

#include "deploy/rights_check.h"
#include "verbs/cluster_plan.h"

namespace kfast {

/// Sends as dry runs the few writes that only the server can judge, and fails those that it would refuse:
/// roles and bindings that may grant more than the user has, and server-side applies that may conflict with
/// other managers.
Task<> try_doubtful_writes(const DeployContext& context, const ClusterPlan& plan, review::Review& review,
                           const RightsCheck& rights);

}  // namespace kfast
