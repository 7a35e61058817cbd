#pragma once

#include <initializer_list>
#include <string_view>

#include "validate/field.h"

// Immutable pod specs, claims and volumes. The patched object may lack defaults that the live one has,
// spell quantities differently, and hold fields that the server would drop; none of that is a change.
namespace kfast::rules {

/// Whether the server would certainly see a change from `old`.
bool is_changed(const Field& field, Value old);

/// Rejects the innermost field that has certainly changed in each member of a map but the `mutable_keys`.
void check_members_unchanged(const Field& map, Value old,
                             std::initializer_list<std::string_view> mutable_keys = {});

}  // namespace kfast::rules
