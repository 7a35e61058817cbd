#pragma once

#include <string_view>

#include "value/value.h"

// How the server holds the fields of pod specs, claims and volumes, which no schema says: what it fills
// in, and where it tells an empty value from none. `parent` is the key of the map that has `key`, or of
// the list that has that map.
namespace kfast::rules {

/// The `parent` of the fields of an item in `dnsConfig.options`.
constexpr std::string_view kDnsOption = "dnsConfig.options";

/// A map from names of resources to quantities.
bool has_amounts(std::string_view key);

/// A map whose keys are the user's, as labels are. An entry counts even if its value is empty.
bool has_free_keys(std::string_view key);

/// Whether the field, which is set, differs from an unset one, as `privileged: false` and `lifecycle: {}` do.
bool differs_from_unset(std::string_view parent, Value holder, std::string_view key);

/// What the server fills in for `key` in a Pod and in a template alike. Absent if nothing.
Value default_for(std::string_view parent, Value holder, std::string_view key);

}  // namespace kfast::rules
