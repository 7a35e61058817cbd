#pragma once

#include <string>
#include <string_view>

// The names in the IANA time zone database. They are built in, so that a verdict is the same on every
// machine.
namespace kfast::rules::workload {

bool is_time_zone(std::string_view name);

/// Names the zone that was probably meant; or empty.
std::string hint_for_time_zone(std::string_view name);

}  // namespace kfast::rules::workload
