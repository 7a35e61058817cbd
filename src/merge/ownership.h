#pragma once

#include <set>
#include <string>
#include <string_view>

#include "value/value.h"

// Who owns which field of a live object, according to its `managedFields`.
namespace kfast {

constexpr std::string_view kClientSideManager = "kubectl-client-side-apply";
constexpr std::string_view kServerSideManager = "kubectl";
/// Keeps the last-applied annotation through the move to server-side apply.
constexpr std::string_view kLastAppliedKeeper = "kubectl-last-applied";

/// The managers that own the last-applied annotation through `operation`, Apply or Update.
std::set<std::string_view> owners_of_last_applied(Value live, std::string_view operation);

/// The JSON patch after which `manager` has applied all that the client-side managers own, so that its
/// next apply removes what has left the manifest. Empty if there is nothing to hand over. What `manager`
/// applied, or `original` had, and `result` lacks, plain writers such as the object's creator lose too,
/// or it would stay.
std::string handover_patch(Value live, std::string_view manager, Value original = {}, Value result = {});

/// `result` with the parts of `live` put back in which anyone but `manager` has a say.
Value with_parts_of_others(Arena& arena, Value result, Value live, std::string_view manager);

/// The entry of `managedFields` for what `manager` applied server-side; absent if it never did.
Value entry_of_apply(Value live, std::string_view manager);

/// The part of `live` that `manager` applied server-side; absent if it never did.
Value applied_part(Arena& arena, Value live, std::string_view manager);

}  // namespace kfast
