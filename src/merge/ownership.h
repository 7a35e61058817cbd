#pragma once

#include <set>
#include <string>
#include <string_view>

#include "value/value.h"

// Who owns which field of a live object, according to its `managedFields`.
namespace kfast {

constexpr std::string_view kClientSideManager = "kubectl-client-side-apply";
constexpr std::string_view kServerSideManager = "kubectl";

/// The managers that own the last-applied annotation through `operation`, Apply or Update.
std::set<std::string_view> owners_of_last_applied(Value live, std::string_view operation);

/// What becomes of fields that `manager` has applied and that a plain write, such as the object's
/// creation, set to the same value. While they are shared, leaving them out does not remove them.
enum class Sharing : std::uint8_t { stays, ends };

/// The JSON patch after which `manager` has applied all that the client-side managers own, so that its
/// next apply removes what has left the manifest. Empty if there is nothing to hand over.
std::string handover_patch(Value live, std::string_view manager, Sharing sharing);

/// Whether anyone but `manager` has a say in more than the status.
bool has_other_owners(Value live, std::string_view manager);

/// The part of `live` that `manager` applied server-side; absent if it never did.
Value applied_part(Arena& arena, Value live, std::string_view manager);

}  // namespace kfast
