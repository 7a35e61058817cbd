#pragma once

#include "schema/resource.h"
#include "value/value.h"

// Fields that the cluster fills in or copies, with which a plain merge would not end as the manifest says.
namespace kfast {

/// A ClusterRole whose rules a controller gathers.
bool is_aggregated_role(Value object);

/// The patch without deletions of `resourceVersion`, `uid` and the like, which an exported manifest loses
/// when it is tidied.
Value without_server_metadata_deletions(Arena& arena, Value patch);

/// The server keeps a pod spec's account in both `serviceAccountName` and `serviceAccount`, and fills either
/// from the other. This is the patch of a pod spec, with the same change for the one that `modified` lacks.
Value with_both_account_fields(Arena& arena, Value patch, Value modified, Value live);

/// What to send for a server-side apply: no rules for an aggregated role, no null quantities, which would be
/// stored as 0, and a template's account under both names, so that both go when it leaves the manifest.
Value for_server_side_apply(Arena& arena, Value manifest, const Resource& resource);

/// `sent` without the second name of the account, which an earlier writer may own. Absent if none was added.
Value without_added_account_field(Arena& arena, Value sent, Value manifest);

/// The account that a template still has after a server-side apply, though the manifest names none and no
/// other manager does. Mostly empty.
std::string_view account_left_behind(Value result, Value manifest);

}  // namespace kfast
